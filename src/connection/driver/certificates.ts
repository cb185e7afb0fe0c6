import { X509Certificate } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import tls, { type PeerCertificate, type SecureContextOptions } from 'node:tls';
import { decodeText } from '../../core/decode.ts';
import { ExplainedError, messageOf } from '../../core/errors.ts';
import type { Profile } from '../profile.ts';

const PEM_CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;
/** Several times a bundle of every public issuer. */
const MAX_FILE_BYTES = 2 ** 20;

/** Node has this from version 22.15. */
const runtime: typeof tls & { getCACertificates?: (store: 'default' | 'system') => string[] } = tls;

export function readsSystemCertificates(): boolean {
  return runtime.getCACertificates !== undefined;
}

/** What a server's certificate is checked against. */
export function trustedCertificates({ serverCertificate }: Profile): SecureContextOptions {
  if (serverCertificate) {
    // Otherwise OpenSSL trusts only a root, and not the server's own certificate or its issuer's.
    return { ca: readCertificates(serverCertificate), allowPartialTrustChain: true };
  }
  const { getCACertificates } = runtime;
  return getCACertificates
    ? { ca: [...getCACertificates('default'), ...getCACertificates('system')] }
    : {};
}

/** Whether the profile's file holds this very certificate. */
export function isPinned({ serverCertificate }: Profile, { raw }: PeerCertificate): boolean {
  const presented = new X509Certificate(raw).toString();
  return serverCertificate !== undefined && readCertificates(serverCertificate).includes(presented);
}

/** The hosts that a certificate is for. */
export function namesOn({ subjectaltname = '', subject }: PeerCertificate): string[] {
  const alternatives = subjectaltname.match(/(?<=DNS:|IP Address:)[^,]+/g);
  return alternatives ?? [subject?.CN ?? []].flat();
}

/** Undefined when nothing on it is a host's name. */
export function nameThatFits(certificate: PeerCertificate): string | undefined {
  return namesOn(certificate).find((name) => !tls.checkServerIdentity(name, certificate));
}

/** As PEM, which is all that TLS takes. It would pass over anything else in silence. */
function readCertificates(path: string): string[] {
  const bytes = readSmallFile(path);
  try {
    const found = decodeText(bytes).match(PEM_CERTIFICATE) ?? [bytes];
    return found.map((certificate) => new X509Certificate(certificate).toString());
  } catch {
    throw unusable('holds no certificate that can be read');
  }
}

function readSmallFile(path: string): Buffer {
  try {
    const stats = statSync(path);
    if (stats.isFile() && stats.size <= MAX_FILE_BYTES) {
      return readFileSync(path);
    }
  } catch (error) {
    throw unusable(`cannot be read (${messageOf(error)})`);
  }
  throw unusable('is not a file of up to 1 MB');
}

function unusable(fault: string): ExplainedError {
  return new ExplainedError(
    'input',
    `The server certificate file ${fault}.`,
    "Give the full path of the server's certificate, its issuer's or the root's, as PEM or DER (.pem, .crt or .cer). Export it from a .pfx or .p7b first.",
  );
}
