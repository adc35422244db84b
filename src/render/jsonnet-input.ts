// The Jsonnet files of a directory source, with all that decides what they evaluate to.

import { createHash } from 'node:crypto';
import type { Source } from '../argocd/application.ts';
import type { DirectoryContents } from '../argocd/source/directory.ts';
import { jsonnetSettingsOf } from '../argocd/source/jsonnet.ts';
import type { Fault } from '../common/fault.ts';
import type { FileText, TreeFile } from '../common/file.ts';
import { LIMITS } from '../common/limits.ts';
import { cached, memoize } from '../common/memo.ts';
import { isUnverified, type UnverifiedReason } from '../common/unverified.ts';
import { dataFilesOf, type JsonnetModule } from '../jsonnet/closure.ts';
import { contentHash, type JsonnetProgram, loadProgram, programKey } from '../jsonnet/program.ts';
import { joinPath } from '../tree/paths.ts';
import { getRaw } from '../yaml/edit.ts';
import { textOfFile } from '../yaml/read.ts';
import { mayDeclare } from './declaring-templates.ts';

export interface JsonnetInput {
  readonly kind: 'jsonnet';
  /** Those that the source selects. */
  readonly files: readonly [TreeFile, ...TreeFile[]];
  /** Those files with their imports and variables, or why the app's settings do not tell. */
  readonly program: JsonnetProgram | UnverifiedReason;
  /** The app's settings that Argo CD refuses, before it evaluates anything. */
  readonly faults: readonly Fault[];
}

/** Thousands of apps may load one folder with the same settings. */
const programs = memoize((_: DirectoryContents) => new Map<string, Promise<JsonnetProgram>>());

/** Undefined unless the source is a directory that selects Jsonnet. */
export async function jsonnetInputOf(source: Source): Promise<JsonnetInput | undefined> {
  const { folder, revision } = source;
  const { directory } = source.contents;
  const [first, ...others] = directory?.jsonnetFiles.map(({ file }) => file) ?? [];
  if (!directory || !first || folder?.kind !== 'found') return undefined;
  const files = [first, ...others] as const;
  const settings = jsonnetSettingsOf(source, folder.tree);
  if (isUnverified(settings)) return { kind: 'jsonnet', files, program: settings, faults: [] };

  // Imports start from the path as it is written, even if a link is on the way.
  const isInSubmodule = revision.kind === 'found' && revision.tree !== folder.tree;
  const start = isInSubmodule ? folder.path : joinPath('', getRaw(source.path));
  const entries = directory.jsonnetFiles.map(({ name, file }) => ({ path: joinPath(start, name), file }));
  const { libraries, variables, faults } = settings;
  const key = JSON.stringify([start, libraries, variables.map(({ at: _, ...stated }) => stated)]);
  const program = await cached(programs(directory), key, () =>
    loadProgram(folder.tree, entries, [...libraries, start], variables),
  );
  return { kind: 'jsonnet', files, program, faults };
}

/** Equal exactly when the paths and contents of the import closure, and the variables, are equal. */
export function jsonnetKey({ files, program, faults }: JsonnetInput): string {
  const ofProgram = isUnverified(program) ? [program, files.map(pathAndHash)] : programKey(program);
  return JSON.stringify([ofProgram, faults.map(({ message }) => message)]);
}

const pathAndHash = (file: TreeFile): string[] => [file.path, contentHash(file)];

/** The same for a whole directory source, with its plain files. It can be compared across the sides of a change. */
export function directoryKey({ files, loops, unread }: DirectoryContents, jsonnet: JsonnetInput | undefined): string {
  const plain = [files.map(({ file }) => pathAndHash(file)), loops.map(({ at }) => at.file.path), unread];
  return createHash('sha256')
    .update(JSON.stringify([plain, jsonnet && jsonnetKey(jsonnet)]))
    .digest('hex');
}

/** What an app, a project, a cluster's or repository's Secret, a plugin, or a part of an install has in its text. */
const mentionsArgo = (text: string): boolean =>
  mayDeclare(text) || /argocd-(cm|cmd-params-cm|repo-server|applicationset-controller|cmp-server)/.test(text);

function textsOf(modules: readonly JsonnetModule[]): FileText[] {
  return [...modules.map(({ file }) => file), ...dataFilesOf(modules).map(textOfFile)];
}

/** Whether the text of these modules, or of a variable, names something of Argo CD's. */
export const namesArgoObjects = (modules: readonly JsonnetModule[], { variables }: JsonnetProgram): boolean =>
  textsOf(modules).some(({ text }) => mentionsArgo(text)) ||
  variables.some(({ value }) => typeof value === 'string' && mentionsArgo(value));

const programNamesArgo = memoize((program: JsonnetProgram) => namesArgoObjects(program.modules, program));

/** Whether it may yield an app, a project or an install of Argo CD, as far as its text tells. */
export const jsonnetMayDeclare = ({ files, program }: JsonnetInput): boolean =>
  isUnverified(program) ? files.some((file) => mentionsArgo(textOfFile(file).text)) : programNamesArgo(program);

const TOO_DEEP: UnverifiedReason = {
  reason: 'limit',
  message: `apps that Jsonnet declares are nested more than ${LIMITS.appDepth} deep`,
};

/** Jsonnet can declare an app that loads it again with other variables, without end. */
export const withinAppDepth = (input: JsonnetInput, depth: number): JsonnetInput =>
  depth > LIMITS.appDepth ? { ...input, program: TOO_DEEP } : input;
