// Which release of Argo CD a repo-server runs, and where that is written.

import { splitImage } from '../../kube/image.ts';
import { getRaw } from '../../yaml/edit.ts';
import { get, type Node } from '../../yaml/node.ts';
import { ANY_3X, parseArgoVersion, supportedOrOldest, type Version, versionsOfChart } from '../version.ts';
import type { Install } from './install.ts';
import { releaseOf } from './stubs.ts';

type Known = Pick<Install, 'versions' | 'versionFrom'>;

const UNKNOWN: Known = { versions: ANY_3X };

/** Other builds, such as Red Hat's, number their images from 1. */
function versionsOfTag(tag: string): Version[] {
  const version = parseArgoVersion(tag);
  return version && version.major >= 2 && version.major < 10 ? [supportedOrOldest(version)] : [];
}

function readFrom(at: Node | undefined, versions: readonly Version[]): Known | undefined {
  if (!at || versions.length === 0) return undefined;
  const { kind, download } = at.file.origin;
  const elsewhere = download ? `${download.name} ${download.version}`.trim() : 'a file in another repository';
  return { versions, versionFrom: kind === 'foreign' ? elsewhere : at };
}

export function argoVersionOf(server: Node | undefined, main: Node | undefined): Known {
  const image = get(main, 'image');
  const { name, tag } = splitImage(getRaw(image));
  if (/(^|\/)argo-?cd$/.test(name) && tag) return readFrom(image, versionsOfTag(tag)) ?? UNKNOWN;
  // An image that is built on Argo CD's may be numbered in its own way, unless its tag is spelt like a release.
  const isDerived = /argo-?cd/.test(name) && tag.startsWith('v');
  const { release, chartVersion } = releaseOf(server);
  const isOwnTag = tag !== '' && getRaw(release) === tag && !tag.startsWith('v');
  return (
    readFrom(image, isDerived ? versionsOfTag(tag) : []) ??
    readFrom(release, isOwnTag ? [] : versionsOfTag(getRaw(release))) ??
    readFrom(chartVersion, versionsOfChart(getRaw(chartVersion))) ??
    UNKNOWN
  );
}
