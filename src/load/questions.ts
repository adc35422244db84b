import { cached } from '../common/memo.ts';

/** What some work has asked of its input, and what it was told. Its result holds for any input that answers alike. */
export class Questions<Input> {
  private readonly asked = new Map<string, { question: (input: Input) => unknown; answer: unknown }>();

  /** A question is put only once for each key. The answer must be plain data. */
  ask<T>(input: Input, key: string, question: (input: Input) => T): T {
    return cached(this.asked, key, () => ({ question, answer: question(input) })).answer as T;
  }

  haveSameAnswersIn(input: Input): boolean {
    return [...this.asked.values()].every(
      ({ question, answer }) => JSON.stringify(question(input)) === JSON.stringify(answer),
    );
  }
}
