// Runs .case files: whole runs, in process, on a depth-1 clone whose remotes are real repositories (see world.ts).
//
//   describeCases(new URL('core', import.meta.url));        // one test for each file; pick one with vitest -t NAME
//
//   about: One sentence: the situation, and what Argo CD does with it.
//   report: URL                          optional: the public report that the case restates
//   args: --argocd-version 2.11          optional: flags of the command line
//   base: env/prod                       optional: the branch that [pr] sections change, in place of main
//   needs: helm                          optional: keeps the machine's PATH; other cases see only git
//   unverified: offline, chart-registry  optional: reasons that need no marker, or "allowed" for all
//   -- apps/web.yaml --                  a file on main of https://github.com/acme/gitops
//       path: services/wbe #! error source/path-missing "services/web"
//   -- [branch release-1] PATH --        a file on another branch, which holds only its own sections
//   -- [tag v1.0.0] PATH --
//   -- [acme/charts tag v2] PATH --      a file in another repository; one with no section answers as a private one
//   -- [pr] PATH --                      added or replaced on the branch "change", which is linted with --base
//   -- [pr delete] PATH --
//   -- [chart https://charts.example.com/stable NAME 1.2.3] PATH --    a file of a published chart; or oci://HOST/PATH
//   -- [url] URL --                      a file that is served there; "URL -> TARGET" is a redirect
//   -- [url 429] PREFIX --               every URL that starts so answers with that status
//   -- PATH -> TARGET --                 a symlink; a marker on a section's own line means line 1
//   -- PATH => acme/charts v2 --         a submodule at that revision; .gitmodules is a section like any other
//
// `#! SEVERITY RULE "text"` demands one finding on its line, with the optional text in its message, help or cause.
// `#! unverified REASON "text"` demands one unverified entry; both parts are optional. A line may have several markers.
// A case with no chart or URL section runs with `--chart-hosts none`.
// Markers are stripped before the run. Every finding, of every severity, needs a marker of its own.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { parseArguments } from '../../src/cli/arguments.ts';
import { groupBy } from '../../src/common/collections.ts';
import { lint } from '../../src/lint.ts';
import type { Report } from '../../src/report/report.ts';
import { type Case, type Marker, parseCase, SELF, type Section } from './case-file.ts';
import { createWorld, type Files, git, link, submodule, type World } from './world.ts';

function filesOf(world: World, sections: readonly Section[]): Files {
  const content = (section: Section): Files[string] => {
    if (section.kind === 'pr delete') return null;
    if (section.link) return link(section.link);
    if (!section.submodule) return section.lines.map((line) => `${line}\n`).join('');
    const { repository, revision } = section.submodule;
    return submodule(/^[0-9a-f]{40}$/.test(revision) ? revision : world.repository(repository).sha(revision));
  };
  return Object.fromEntries(sections.map((section) => [section.path, content(section)]));
}

function addRepository(world: World, repository: string, sections: readonly Section[]): void {
  const refs = (kind: Section['kind']): Record<string, Files> => {
    const own = sections.filter((section) => section.repository === repository && section.kind === kind);
    const on = (name: string) => own.filter((section) => section.name === name);
    return Object.fromEntries(
      [...new Set(own.map(({ name }) => name))].map((name) => [name, filesOf(world, on(name))]),
    );
  };
  world.add(repository, { branches: { main: {}, ...refs('branch') }, tags: refs('tag') });
}

function addToWeb({ web }: World, sections: readonly Section[]): void {
  const textOf = ({ lines }: Section) => lines.map((line) => `${line}\n`).join('');
  for (const [chart, files] of groupBy(
    sections.filter(({ kind }) => kind === 'chart'),
    ({ name }) => name,
  )) {
    const [repository, name, version] = chart.split(' ');
    web.chart(repository, name, version, Object.fromEntries(files.map((file) => [file.path, textOf(file)])));
  }
  for (const section of sections.filter(({ kind }) => kind === 'url')) {
    const { path, name: status, link: location } = section;
    if (status) web.serve(`${path}*`, { status: Number(status) });
    else web.serve(path, location ? { status: 302, headers: { location } } : { body: textOf(section) });
  }
}

/** The world's environment with only git on PATH, so that a helm on this machine changes no result. */
export function withoutHelm(world: World): NodeJS.ProcessEnv {
  const program = (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, 'git'))
    .find(existsSync);
  if (!program) throw new Error('git is not on PATH');
  return { ...world.env, PATH: world.folder({ git: link(program) }) };
}

/** Builds the case's repositories for the running test, and lints them. */
export async function lintCase({ header, sections }: Case): Promise<Report> {
  const world = await createWorld();
  // This repository comes last, since its submodules name commits of the others.
  const others = new Set(sections.map(({ repository }) => repository).filter((name) => name !== SELF));
  for (const repository of [...others, SELF]) addRepository(world, repository, sections);

  addToWeb(world, sections);
  const usesWeb = sections.some(({ kind }) => kind === 'chart' || kind === 'url');

  const { base = 'main' } = header;
  const changes = sections.filter(({ kind }) => kind === 'pr' || kind === 'pr delete');
  const isChange = changes.length > 0;
  const directory = isChange ? world.pullRequest(filesOf(world, changes), { base }).directory : world.checkout();
  const request = parseArguments([
    directory,
    ...(isChange ? ['--base', base] : []),
    ...(usesWeb ? [] : ['--chart-hosts', 'none']),
    ...(header.args?.split(' ') ?? []),
  ]);
  if (typeof request === 'string') throw new Error(`A case cannot ask for --${request}`);

  const state = () => git(directory, ['status', '--porcelain', '--ignored']) + git(directory, ['for-each-ref']);
  const before = state();
  const report = await lint({ ...request.options, env: header.needs ? world.env : withoutHelm(world) });
  expect(state(), 'the checkout after the run').toBe(before);
  return report;
}

const matches = (marker: Marker, found: Marker): boolean =>
  marker.file === found.file &&
  marker.line === found.line &&
  marker.severity === found.severity &&
  (marker.id ?? found.id) === found.id &&
  (found.says ?? '').includes(marker.says ?? '');

/** One line for each marker that nothing meets, and for each finding or unverified entry that has no marker. */
export function differences({ header, sections, markers }: Case, report: Report): string[] {
  const unmarked: Marker[] = [
    ...report.findings.map((found) => ({
      ...found,
      id: found.rule,
      says: [found.message, found.help, found.cause].filter(Boolean).join(' '),
    })),
    ...report.unverified.map((entry) => ({ ...entry, severity: 'unverified', id: entry.reason, says: entry.message })),
  ];
  // The most demanding marker chooses first, so that a bare one cannot take its finding.
  const demand = ({ id = '', says = '' }: Marker) => id.length + says.length;
  const unmet = markers
    .toSorted((a, b) => demand(b) - demand(a))
    .filter((marker) => {
      const index = unmarked.findIndex((found) => matches(marker, found));
      if (index >= 0) unmarked.splice(index, 1);
      return index < 0;
    });
  const reasons = header.unverified?.split(/[\s,]+/) ?? [];
  const isAllowed = ({ severity, id = '' }: Marker) =>
    severity === 'unverified' && (reasons.includes('allowed') || reasons.includes(id));
  const show = ({ file, line, severity, id = '', says = '' }: Marker) => `${file}:${line} ${severity} ${id} ${says}`;

  const namesSelf = sections.some(({ lines }) => lines.some((line) => /repoURL:.*acme\/gitops/i.test(line)));
  const isHollow = namesSelf && markers.length === 0 && !header.unverified && report.sources.length === 0;
  return [
    ...unmet.map((marker) => `missing: ${show(marker)}`),
    ...unmarked.filter((found) => !isAllowed(found)).map((found) => `unmarked: ${show(found)}`),
    ...(isHollow ? ['the case passes only because no source was found'] : []),
  ];
}

/** Declares a test for each .case file in a folder: a URL, or a path from the project's root. */
export function describeCases(folder: string | URL): void {
  const directory = typeof folder === 'string' ? folder : fileURLToPath(folder);
  describe(basename(directory), () => {
    for (const name of readdirSync(directory).filter((file) => file.endsWith('.case'))) {
      test(basename(name, '.case'), async () => {
        const spec = parseCase(readFileSync(join(directory, name), 'utf8'));
        const problems = differences(spec, await lintCase(spec));
        if (problems.length > 0) expect.fail(`${spec.header.about}\n${problems.join('\n')}`);
      });
    }
  });
}
