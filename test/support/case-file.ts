// Reads a .case file. The format is described in cases.ts.
import { REASONS } from '../../src/common/unverified.ts';

export const SELF = 'acme/gitops';

export interface Section {
  readonly repository: string;
  readonly kind: 'branch' | 'tag' | 'pr' | 'pr delete' | 'chart' | 'url';
  /** The branch or the tag. For a chart "REPOSITORY NAME VERSION", and for a URL its status, if that is forced. */
  readonly name: string;
  readonly path: string;
  readonly link?: string;
  readonly submodule?: { readonly repository: string; readonly revision: string };
  readonly lines: string[];
}

export interface Marker {
  readonly severity: string;
  /** A rule, or the reason of an unverified entry. */
  readonly id?: string;
  readonly says?: string;
  readonly file: string;
  readonly line: number;
}

const HEADER_KEYS = ['about', 'report', 'args', 'base', 'needs', 'silent', 'unverified'] as const;

export interface Case {
  readonly header: Partial<Record<(typeof HEADER_KEYS)[number], string>>;
  readonly sections: readonly Section[];
  readonly markers: readonly Marker[];
}

const SECTION = /^-- (?:\[(?<scope>[^\]]+)\] )?(?<path>.+?)(?: -> (?<link>.+)| => (?<module>\S+) (?<at>\S+))? --$/;
const SCOPE = /^(?:(?<repository>\S+\/\S+) )?(?<kind>branch|tag) (?<name>\S+)$/;
const MARKER = /^(?<severity>error|warning|notice|unverified)(?: (?<id>[^\s"]+))?(?: "(?<says>.*)")?\s*$/;

function openSection({ scope = 'branch main', path, link, module, at }: Record<string, string>): Section {
  const file = { path, link, submodule: module ? { repository: module, revision: at } : undefined, lines: [] };
  if (scope === 'pr' || scope === 'pr delete') return { ...file, repository: SELF, kind: scope, name: '' };
  const [first, ...rest] = scope.split(' ');
  if (first === 'chart' || first === 'url') return { ...file, repository: SELF, kind: first, name: rest.join(' ') };
  const { repository = SELF, kind, name } = SCOPE.exec(scope)?.groups ?? {};
  if (kind !== 'branch' && kind !== 'tag') throw new Error(`[${scope}] is no scope of a section`);
  return { ...file, repository, kind, name };
}

function readMarker(text: string, section: Section | undefined): Marker {
  const { severity, id, says } = MARKER.exec(text)?.groups ?? {};
  const isNamed = severity === 'unverified' ? !id || id in REASONS : id !== undefined;
  if (!section || !isNamed) throw new Error(`"#! ${text}" is no marker`);
  return { severity, id, says, file: section.path, line: Math.max(section.lines.length, 1) };
}

export function parseCase(text: string): Case {
  const header: Case['header'] = {};
  const sections: Section[] = [];
  const markers: Marker[] = [];
  for (const marked of text.replace(/\n$/, '').split('\n')) {
    const [line, ...marks] = marked.split(/\s#! (?=error|warning|notice|unverified)/);
    const opening = SECTION.exec(line)?.groups;
    if (opening) sections.push(openSection(opening));
    else if (sections.length > 0) sections.at(-1)?.lines.push(line);
    else if (line.trim()) {
      const key = HEADER_KEYS.find((name) => line.startsWith(`${name}: `));
      if (!key) throw new Error(`"${line}" is no header line`);
      header[key] = line.slice(key.length + 2).trim();
    }
    markers.push(...marks.map((mark) => readMarker(mark, sections.at(-1))));
  }
  return { header, sections, markers };
}
