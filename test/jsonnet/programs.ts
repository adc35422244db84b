// Loads the Jsonnet of an app from a real repository.

import { onTestFinished } from 'vitest';
import { Jsonnet } from '../../src/jsonnet/run.ts';
import { jsonnetInputOf } from '../../src/render/jsonnet-input.ts';
import { app, modelOf } from '../load/model.ts';

/** The app loads the folder `web`. `settings` is its `directory.jsonnet`, in flow style. */
export async function inputOf(files, settings = '{}') {
  const model = await modelOf({ 'web.yaml': app('web', `path: web, directory: { jsonnet: ${settings} }`), ...files });
  const [source] = model.sources;
  return { contents: source.contents.directory, jsonnet: await jsonnetInputOf(source) };
}

export function startJsonnet(env, seconds = undefined) {
  const jsonnet = new Jsonnet(env, seconds);
  onTestFinished(() => jsonnet.close());
  return jsonnet;
}
