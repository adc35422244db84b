// How web.ts answers as a Helm repository and as an OCI registry. test/upstream/registries.test.ts uses the real ones.
import { createHash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { Header, type HeaderData } from 'tar';
import { stringify } from 'yaml';

export interface Answer {
  readonly status?: number;
  readonly headers?: Record<string, string>;
  readonly body?: string | Buffer;
}

interface Asked {
  readonly url: URL;
  readonly authorization: string | undefined;
  /** The header that the host wants, if it is private. */
  readonly login: string | undefined;
}

export type Published = ReturnType<typeof publish>;

export const STORAGE = 'https://blobs.example.net';
const TAGS_ON_A_PAGE = 2;

const digestOf = (bytes: Buffer | string) => `sha256:${createHash('sha256').update(bytes).digest('hex')}`;

export function tarOf(entries: readonly (HeaderData & { text?: string })[]): Buffer {
  const blocks = entries.flatMap(({ text = '', ...data }) => {
    const [header, body] = [Buffer.alloc(512), Buffer.from(text)];
    new Header({ type: 'File', mode: 0o644, size: body.length, mtime: new Date(0), ...data }).encode(header);
    return [header, body, Buffer.alloc((512 - (body.length % 512)) % 512)];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}

export function publish(repository: string, name: string, version: string, files: Record<string, string> | Buffer) {
  const isChart = Buffer.isBuffer(files) || 'Chart.yaml' in files;
  const archive = Buffer.isBuffer(files)
    ? files
    : tarOf(Object.entries(files).map(([path, text]) => ({ path: isChart ? `${name}/${path}` : path, text })));
  const mediaType = `application/vnd.${isChart ? 'cncf.helm.chart.content' : 'oci.image.layer'}.v1.tar+gzip`;
  const digest = digestOf(archive);
  const manifest = JSON.stringify({ schemaVersion: 2, layers: [{ mediaType, digest, size: archive.length }] });
  return { repository, name, version, archive, digest, manifest, manifestDigest: digestOf(manifest) };
}

export function answerAsRepository({ url, authorization, login }: Asked, all: Published[]): Answer | undefined {
  if (!all.some(({ repository }) => `${repository}/`.startsWith(`${url.origin}/`))) return undefined;
  if (login && authorization !== login) return { status: 401 };
  const [, folder, file] = /^(.*)\/([^/]*)$/.exec(url.origin + url.pathname) ?? [];
  const charts = all.filter(({ repository }) => repository === folder);
  const fileOf = ({ name, version }: Published) => `${name}-${version}.tgz`;
  if (file !== 'index.yaml' || charts.length === 0) {
    const chart = charts.find((one) => fileOf(one) === file);
    return chart ? { body: chart.archive } : { status: 404 };
  }
  const entries: Record<string, object[]> = {};
  for (const chart of charts) {
    const { name, version, digest } = chart;
    entries[name] = [...(entries[name] ?? []), { digest: digest.slice(7), name, urls: [fileOf(chart)], version }];
  }
  return { body: stringify({ apiVersion: 'v1', entries }, { indentSeq: false }) };
}

export function answerAsRegistry({ url, authorization, login }: Asked, all: Published[]): Answer | undefined {
  if (url.origin === STORAGE) {
    const body = all.find(({ digest }) => url.pathname === `/${digest}`)?.archive;
    return { status: body ? 200 : 404, body };
  }
  const charts = all.filter(({ repository }) => `${repository}/`.startsWith(`oci://${url.host}/`));
  if (charts.length === 0) return undefined;
  if (url.pathname === '/token') {
    const mayPull = !login || authorization === login;
    return { body: JSON.stringify({ token: mayPull ? url.searchParams.get('scope') : 'nothing' }) };
  }

  const [, name, part, reference] = /^\/v2\/(.+)\/(tags|manifests|blobs)\/(.+)$/.exec(url.pathname) ?? [];
  const versions = charts.filter((chart) => `${chart.repository}/${chart.name}` === `oci://${url.host}/${name}`);
  if (versions.length === 0 || authorization !== `Bearer repository:${name}:pull`)
    return { status: 401, headers: { 'www-authenticate': `Bearer realm="${url.origin}/token",service="${url.host}"` } };
  if (part === 'blobs') return { status: 307, headers: { location: `${STORAGE}/${reference}` } };

  const tagOf = ({ version }: Published) => version.replace('+', '_');
  if (part === 'manifests') {
    const body = versions.find((one) => [tagOf(one), one.manifestDigest].includes(reference))?.manifest;
    return { status: body ? 200 : 404, body };
  }
  const from = Number(url.searchParams.get('from'));
  const to = from + TAGS_ON_A_PAGE;
  const headers = to < versions.length ? { link: `<list?from=${to}>; rel="next"` } : undefined;
  return { headers, body: JSON.stringify({ tags: versions.map(tagOf).slice(from, to) }) };
}
