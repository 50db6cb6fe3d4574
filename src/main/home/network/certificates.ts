import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { getCACertificates, setDefaultCACertificates } from 'node:tls';
import { messageOf } from '../../../shared/errors.ts';
import type { Environment } from '../../store/settings/providers.ts';

const PEM_CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

function readCertificates(path: string): string[] {
  const found = readFileSync(path, 'utf8').match(PEM_CERTIFICATE);
  if (!found) throw new Error(`${path} holds no PEM certificate`);
  return found.map((pem) => new X509Certificate(pem).toString());
}

/**
 * Trusts the system's certificates beside Node's own, and those of `NODE_EXTRA_CA_CERTS`. Node reads that variable
 * only as it starts, which is before the login shell has given it. A bad file is told of when a certificate fails.
 */
export function trustCertificates(env: Environment): { problem: string | undefined } {
  const trusted = [...getCACertificates('default'), ...getCACertificates('system')];
  let problem: string | undefined;
  try {
    if (env.NODE_EXTRA_CA_CERTS) trusted.push(...readCertificates(env.NODE_EXTRA_CA_CERTS));
  } catch (error) {
    problem = `NODE_EXTRA_CA_CERTS could not be used: ${messageOf(error)}.`;
  }
  setDefaultCACertificates([...new Set(trusted)]);
  return { problem };
}
