// A company's chain: a root, an issuing authority, and the server's own certificate.
import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import tls from 'node:tls';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { connectWithString } from '../../../src/connection/connect.ts';
import { makeAuthority, makeCertificate } from '../../support/wire/certificate.ts';
import { startScriptedServer } from '../../support/wire/scripted-server.ts';

const root = await makeAuthority('Corp Root');
const issuer = await makeAuthority('Corp Issuing', root);
const [own, sibling] = await Promise.all([0, 1].map(() => makeCertificate(undefined, issuer)));
const stranger = await makeAuthority('Corp Issuing');
const other = await makeAuthority('Other Root');

const presented = { key: own.key, cert: `${own.cert}\n${issuer.cert}` };
const [server, strict] = await Promise.all(
  (['required', 'strict'] as const).map((mode) =>
    startScriptedServer({ password: 'p', tls: { ...presented, mode } }),
  ),
);
const folder = mkdtempSync(join(tmpdir(), 'ssis-certificates-'));
afterAll(async () => {
  await Promise.all([server.close(), strict.close()]);
  rmSync(folder, { recursive: true });
});

/** Gives `connected`, or what the user is told. */
function outcome(settings: string, { port } = server) {
  return connectWithString(`Server=127.0.0.1,${port};UID=etl;PWD=p;${settings}`).then(
    (connection) => connection.close().then(() => 'connected'),
    (error) => error.message,
  );
}

function naming(content: string | Buffer) {
  const file = join(folder, 'server.cer');
  writeFileSync(file, content);
  return `Server Certificate="${file}"`;
}

const der = (pem: string) => new X509Certificate(pem).raw;

test.for(Object.entries({ root, issuer, own }))(
  'the %s certificate will do',
  async ([, { cert }]) => {
    expect(await outcome(naming(cert))).toBe('connected');
    expect(await outcome(naming(der(cert)))).toBe('connected');
    expect(await outcome(`${naming(der(cert))};Encrypt=Strict`, strict)).toBe('connected');
  },
);

test('a PEM file may hold several, with notes, and be saved as Windows does', async () => {
  const text = `\uFEFFsubject=Other\n${other.cert}\n${issuer.cert}`.replaceAll('\n', '\r\n');
  expect(await outcome(naming(text))).toBe('connected');
  expect(await outcome(naming(Buffer.from(text, 'utf16le')))).toBe('connected');
});

test.for(Object.entries({ sibling, stranger }))(
  'the %s of the same name will not',
  async ([, { cert }]) => {
    const told = await outcome(naming(cert));
    expect(told).toMatch(/not trusted.*neither this certificate nor an issuer's/);
    expect(told).not.toContain('Trust Server Certificate');
  },
);

test('the name is still checked, and the right one is given', async () => {
  const told = await outcome(`${naming(issuer.cert)};Host Name In Certificate=etl.test`);
  expect(told).toMatch(/it is for 127\.0\.0\.1.*Host Name In Certificate/);
});

test.for(['required', 'strict'] as const)(
  "with TLS %s, the server's very certificate will do whatever host it is for, and no other",
  async (mode) => {
    const encrypt = `;Encrypt=${mode === 'strict' ? 'Strict' : 'True'}`;
    const certificates = [
      await makeCertificate('etl.test', issuer),
      await makeCertificate('*.corp.test'),
      await makeAuthority('SSL_Self_Signed_Fallback'),
    ];
    for (const certificate of certificates) {
      const misnamed = await startScriptedServer({ password: 'p', tls: { ...certificate, mode } });
      onTestFinished(() => misnamed.close());
      expect(await outcome(naming(der(certificate.cert)) + encrypt, misnamed)).toBe('connected');
      expect(await outcome(naming(issuer.cert) + encrypt, misnamed)).toContain('not trusted');
    }
  },
);

test('two pinned servers that answer in turn are not tried for ever', async () => {
  const certificates = await Promise.all(['a.test', 'b.test'].map((name) => makeCertificate(name)));
  const nodes = await Promise.all(
    certificates.map((own) =>
      startScriptedServer({ password: 'p', tls: { ...own, mode: 'required' } }),
    ),
  );
  let turns = 0;
  const balancer = createServer((client) => {
    pipeline(client, connect(nodes[turns++ % 2].port, '127.0.0.1'), client, () => {});
  });
  await once(balancer.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(async () => {
    balancer.close();
    await Promise.all(nodes.map((node) => node.close()));
  });
  const both = naming(certificates.map(({ cert }) => cert).join('\n'));
  expect(await outcome(both, balancer.address())).toContain('Host Name In Certificate');
  expect(turns).toBe(2);
});

test('a root is not blamed when the server leaves out the issuer', async () => {
  const bare = await startScriptedServer({ password: 'p', tls: { ...own, mode: 'required' } });
  onTestFinished(() => bare.close());
  expect(await outcome(naming(root.cert), bare)).toContain('only if the server sends those');
  expect(await outcome(naming(issuer.cert), bare)).toBe('connected');
});

test('a file that is no certificate is refused as that', async () => {
  expect(await outcome(naming(own.key))).toContain('holds no certificate');
  expect(await outcome(naming(''))).toContain('holds no certificate');
  expect(await outcome(`Server Certificate="${folder}"`)).toContain('is not a file');
});

test("the system's store is used, and advised, only where the runtime can read it", async () => {
  const original = Reflect.get(tls, 'getCACertificates');
  const runtimeHas = (getCACertificates) => void Object.assign(tls, { getCACertificates });
  onTestFinished(() => runtimeHas(original));

  runtimeHas(undefined);
  expect(await outcome('')).toMatch(/unknown issuer.*in Server Certificate\. Or/);
  runtimeHas(() => [other.cert]);
  expect(await outcome('')).toContain('install its root');
  runtimeHas((store) => [store === 'system' ? root.cert : other.cert]);
  expect(await outcome('')).toBe('connected');
});
