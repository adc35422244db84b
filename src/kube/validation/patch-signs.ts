// A server-side patch often restates the selector and an image, so that it looks whole. It is recognised by
// the fields that it leaves out.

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

/** If one of those fields is missing, marks every absence that a live object could supply. */
export function withPatchSigns(violations: readonly Violation[]): readonly Violation[] {
  if (!violations.some(isSignOfPatch)) return violations;
  return violations.map((one) => (one.isInheritable ? { ...one, isInLikelyPatch: true } : one));
}
