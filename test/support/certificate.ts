// Runs once before the tests: makes the certificate that web.ts serves, and has every test process trust it.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const DOMAINS = ['example.com', 'corp.example.com', 'example.net', 'github.io', 'githubusercontent.com', 'docker.io'];
const HOSTS = ['example.com', 'github.com', 'gitlab.com', 'ghcr.io', 'quay.io', 'public.ecr.aws'];

export default function setup() {
  const folder = mkdtempSync(join(tmpdir(), 'gitops-lint-tls-'));
  const names = [...DOMAINS.map((domain) => `*.${domain}`), ...HOSTS].map((name) => `DNS:${name}`);
  const request = 'req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=Tests -keyout key.pem -out cert.pem -addext';
  execFileSync('openssl', [...request.split(' '), `subjectAltName=${names}`], { cwd: folder, stdio: 'pipe' });
  process.env.NODE_EXTRA_CA_CERTS = join(folder, 'cert.pem');
  return () => rmSync(folder, { recursive: true });
}
