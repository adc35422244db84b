import { lint } from '../../src/lint.ts';
import { app, object } from '../load/model.ts';
import { withoutHelm } from '../support/cases.ts';
import { createWorld } from '../support/world.ts';

export const STABLE = 'https://charts.example.com/stable';

export const chartFiles = (name, version, more = {}) => ({
  'Chart.yaml': `apiVersion: v2\nname: ${name}\nversion: ${version}\n`,
  'values.yaml': '',
  'templates/config.yaml': object('ConfigMap', name),
  ...more,
});

export const chartApp = (name, version, repoURL = STABLE, more = '') =>
  app(name, `chart: ${name}, targetRevision: "${version}"${more}`, repoURL);

export const worldOf = (files) => createWorld({ 'acme/gitops': { branches: { main: files } } });

/** With no helm, so that only the downloads are under test. */
export async function lintIn(world, options = {}, env = {}) {
  const report = await lint({ directory: world.checkout(), ...options, env: { ...withoutHelm(world), ...env } });
  return {
    report,
    findings: report.findings.map(({ severity, rule, file }) => `${severity} ${rule} ${file}`),
    open: report.unverified
      .filter(({ reason }) => reason !== 'helm-missing')
      .map(({ reason, message }) => `${reason}: ${message}`),
  };
}
