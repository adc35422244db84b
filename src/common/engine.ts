import { setFlagsFromString } from 'node:v8';

/** For entry points only, since it affects the whole process. */
export function tuneEngine(): void {
  // A run is over before V8's inlining repays the time spent compiling it.
  setFlagsFromString('--no-turbo-inlining');
  // Node 24 lets the young generation grow by 100 MB more than Node 20 does, and is no faster for it.
  if (process.versions.node.startsWith('24.')) setFlagsFromString('--semi-space-growth-factor=1');
}
