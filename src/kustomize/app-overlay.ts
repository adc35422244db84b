// Argo CD writes an Application's `kustomize` settings into the folder's file before it builds it.
import { newMapping, newSequence } from '../yaml/edit.ts';
import { getItems } from '../yaml/node.ts';
import type { Kustomization } from './kustomization.ts';

export function withAppOverlay(kustomization: Kustomization, appOverlay: Kustomization): Kustomization {
  const { file } = kustomization;
  if (!file || !appOverlay.file) return kustomization;
  const fields = new Map(file.node.fields);
  for (const [key, value] of appOverlay.file.node.fields) {
    const old = fields.get(key);
    if (value.kind === 'list') fields.set(key, newSequence(value, [...getItems(old), ...value.items]));
    else if (value.kind === 'map' && old?.kind === 'map')
      fields.set(key, newMapping(value, new Map([...old.fields, ...value.fields])));
    else fields.set(key, value);
  }
  const entries = [...kustomization.entries];
  const components = new Set(entries.filter(({ role }) => role === 'component').map(({ path }) => path));
  for (const entry of appOverlay.entries) {
    // `kustomize edit add component` skips one that is listed already.
    if (entry.role !== 'component' || !components.has(entry.path)) entries.push(entry);
    if (entry.role === 'component') components.add(entry.path);
  }
  return { ...kustomization, file: { ...file, node: newMapping(file.node, fields) }, entries };
}
