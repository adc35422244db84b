// A server-side patch often restates the selector and an image, so that it looks whole. What it leaves out shows it.

import { formatPath, type Violation } from '../schema/violation.ts';

/** What a pod needs and a patch of one container has no reason to repeat. */
const LEFT_OUT_OF_PATCHES = [
  /\.template\.metadata\.labels(\.|$)/,
  /\.(containers|initContainers)\[\d+\]\.image$/,
  /\.(volumeMounts|volumeDevices)\[\d+\]\.name$/,
  /\.restartPolicy$/,
];

const isSignOfPatch = ({ isInheritable, path }: Violation): boolean =>
  isInheritable === true && LEFT_OUT_OF_PATCHES.some((form) => form.test(formatPath(path)));

/** One such absence puts in doubt all that a live object could supply. */
export function withPatchSigns(violations: readonly Violation[]): readonly Violation[] {
  if (!violations.some(isSignOfPatch)) return violations;
  return violations.map((one) => (one.isInheritable ? { ...one, isInLikelyPatch: true } : one));
}
