import { setFlagsFromString } from 'node:v8';

/** A run is over before V8's inlining repays the time spent compiling it. For entry points only: it affects the whole process. */
export function tuneEngine(): void {
  setFlagsFromString('--no-turbo-inlining');
}
