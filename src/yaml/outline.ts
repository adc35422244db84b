// Surveys each distinct document once. Repositories hold many copies, one for each cluster or environment.
import { createHash } from 'node:crypto';
import { byText } from '../common/memo.ts';
import type { YamlDocument } from './document.ts';
import { readErrorOf } from './read-error.ts';
import { scan } from './scanner.ts';
import type { Part } from './split.ts';
import { Survey } from './survey.ts';

type Outline = Pick<YamlDocument, 'shape' | 'id' | 'hasItems'>;

/** V8 hashes a longer string by its length alone, so many of one length would make a Map quadratic. */
const LONGEST_KEY = 16_000;

const slotOf = byText((): { outline?: Outline } => ({}));

/** Undefined when only building the document can judge it. */
export function outlineOf(text: string, part: Part): Outline | undefined {
  const content = text.slice(part.start, part.end);
  // No document that is surveyed holds a NUL, so none can be taken for a digest.
  const slot = slotOf(
    content.length > LONGEST_KEY ? `\0${createHash('sha256').update(content).digest('base64')}` : content,
  );
  if (slot.outline) return slot.outline;
  const survey = new Survey(text);
  if (readErrorOf(() => scan(part, survey, false)) || survey.irregular) return undefined;
  slot.outline = { shape: survey.shape, id: survey.id, hasItems: survey.hasItems };
  return slot.outline;
}
