// Words for a request that failed at a certificate or at the proxy.
import { messageOf } from '../../../shared/errors.ts';
import { NetworkError, rootCause } from '../../../shared/network-error.ts';
import { errnoOf } from '../../disk/fs-errors.ts';
import type { Proxy, ProxyRules } from './proxy-rules.ts';

const UNKNOWN_ISSUER = /SELF_SIGNED|UNABLE_TO_(GET_ISSUER|VERIFY_LEAF)|CERT_UNTRUSTED/;
const BAD_CERTIFICATE = /CERT|INVALID_CA|INVALID_PURPOSE|PATH_LENGTH/;
const UNREACHABLE = ['ECONNREFUSED', 'ENOTFOUND', 'EHOSTUNREACH', 'ENETUNREACH'];
const HOW_TO_TRUST =
  "Add its issuer to the system's certificates, or name a PEM file in NODE_EXTRA_CA_CERTS.";

interface FailedRequest {
  url: URL;
  rules: ProxyRules;
  trustProblem: string | undefined;
}

const nameOf = ({ url, variable }: Proxy) => `proxy ${url.host} (${variable})`;

/** Undefined if neither a certificate nor a proxy had a part in it. */
export function explainFailure(
  error: Error,
  { url, rules, trustProblem }: FailedRequest,
): NetworkError | undefined {
  const cause = rootCause(error);
  if (cause instanceof NetworkError || cause === error) return undefined;
  const code = errnoOf(cause) ?? '';
  const reason = (messageOf(cause) || code).replace(/; if the root CA.*|[.\s]+$/s, '');
  const proxy = rules.proxyFor(url);

  if (UNKNOWN_ISSUER.test(code) || BAD_CERTIFICATE.test(code)) {
    const owner = proxy?.url.protocol === 'https:' ? `${url.host} or of the ${nameOf(proxy)}` : url.host;
    const advice = UNKNOWN_ISSUER.test(code) ? ` ${trustProblem ?? HOW_TO_TRUST}` : '';
    return new NetworkError(`The certificate of ${owner} is not trusted: ${reason}.${advice}`);
  }
  return proxy && proxyFailure(proxy, url, code, reason);
}

function proxyFailure(proxy: Proxy, url: URL, code: string, reason: string): NetworkError {
  const subject = `The ${nameOf(proxy)}`;
  // undici gives the proxy's status only in its message.
  const status = Number(/^Proxy .*\((\d{3})\)/.exec(reason)?.[1]);
  // Tinyproxy answers a wrong password with 401.
  if (status === 407 || status === 401)
    return new NetworkError(
      proxy.url.username
        ? `${subject} did not accept the user name and password.`
        : `${subject} asks for a user name and password. Give them as http://user:password@host:port.`,
    );
  if (status)
    return new NetworkError(
      `${subject} answered ${status} for ${url.host}. To connect directly, add ${url.hostname} to NO_PROXY.`,
      { retryable: status >= 500 },
    );
  if (UNREACHABLE.includes(code)) return new NetworkError(`${subject} cannot be reached: ${reason}.`);
  return new NetworkError(`The connection through the ${nameOf(proxy)} failed: ${reason}.`, {
    retryable: true,
  });
}
