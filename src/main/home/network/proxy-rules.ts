// Which proxy an address goes through, by the variables that curl and npm read.
import { BlockList, isIP } from 'node:net';
import { NetworkError } from '../../../shared/network-error.ts';
import type { Environment } from '../../store/settings/providers.ts';

const FOR_HTTP = ['http_proxy', 'HTTP_PROXY', 'all_proxy', 'ALL_PROXY'];
const FOR_HTTPS = ['https_proxy', 'HTTPS_PROXY', 'all_proxy', 'ALL_PROXY', 'http_proxy', 'HTTP_PROXY'];
const SCHEMES = ['http:', 'https:', 'socks5:'];
/** As a URL spells it. A connection to `0.0.0.0` or `::` reaches this machine, and `OLLAMA_HOST` is often one of them. */
const LOOPBACK = /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::(1|ffff:7f[\da-f]{2}:[\da-f]+)?\])$/;

export interface Proxy {
  /** The variable that names it. */
  variable: string;
  /** It may hold a password. */
  url: URL;
}

export const withoutBrackets = (host: string): string => host.replace(/^\[(.*)\]$/, '$1');
const familyOf = (address: string) => (isIP(address) === 6 ? 'ipv6' : 'ipv4');

/** `pattern` is a domain, which covers its subdomains, or an IP address, or a range such as `10.0.0.0/8`. */
function hostMatches(hostname: string, pattern: string): boolean {
  const host = withoutBrackets(hostname).replace(/\.$/, '');
  const [, address = '', prefix] = /^(.*?)(?:\/(\d+))?$/.exec(withoutBrackets(pattern)) ?? [];
  if (!isIP(address)) return !isIP(host) && `.${host}`.endsWith(`.${pattern.replace(/^\*?\.|\.$/g, '')}`);
  const bits = isIP(address) === 6 ? 128 : 32;
  const range = new BlockList();
  range.addSubnet(address, Math.min(Number(prefix ?? bits), bits), familyOf(address));
  return isIP(host) !== 0 && range.check(host, familyOf(host));
}

export const isLoopback = ({ hostname }: URL): boolean => LOOPBACK.test(hostname);

function isExempt(url: URL, entry: string): boolean {
  if (entry === '*') return true;
  const [, pattern = entry, port] = /^(\[.*\]|[^:]*):(\d+)$/.exec(entry) ?? [];
  const urlPort = url.port || (url.protocol === 'https:' ? '443' : '80');
  return (port === undefined || port === urlPort) && hostMatches(url.hostname, pattern);
}

/** No error quotes the value, which may hold a password. */
function parseProxy(variable: string, value: string): Proxy {
  // With either SOCKS scheme, it is the proxy that looks up names.
  const url = URL.parse(
    value.includes('://') ? value.replace(/^socks(5h)?:/i, 'socks5:') : `http://${value}`,
  );
  if (url && !SCHEMES.includes(url.protocol))
    throw new NetworkError(
      `${variable} names a kind of proxy that Clew cannot use. It takes http, https and socks5.`,
    );
  // A password with a bare "/", "?" or "#" can parse, with the user's name taken for the host.
  if (!url?.hostname || url.pathname.length > 1 || url.search || url.hash || /%(?![\da-f]{2})/i.test(value))
    throw new NetworkError(
      `${variable} is not a proxy's address. Write it as http://user:password@host:port, with any signs in the password percent-encoded.`,
    );
  return { variable, url };
}

export class ProxyRules {
  readonly #env: Environment;
  readonly #exemptions: string[];

  constructor(env: Environment) {
    this.#env = env;
    this.#exemptions = (env.no_proxy || env.NO_PROXY || '').toLowerCase().match(/[^\s,]+/g) ?? [];
  }

  get hasProxy(): boolean {
    return this.#firstSet(FOR_HTTPS) !== undefined;
  }

  /** Undefined for a direct connection. Throws if the variable that applies is not valid. */
  proxyFor(url: URL): Proxy | undefined {
    const set = this.#firstSet(url.protocol === 'https:' ? FOR_HTTPS : FOR_HTTP);
    if (!set || isLoopback(url) || this.#exemptions.some((entry) => isExempt(url, entry))) return undefined;
    return parseProxy(set.variable, set.value);
  }

  #firstSet(variables: string[]) {
    return variables
      .map((variable) => ({ variable, value: this.#env[variable]?.trim() ?? '' }))
      .find(({ value }) => value !== '');
  }
}

/** For the sandbox's proxy, which passes a connection on to the user's own. */
export const upstreamOf =
  (env: Environment) =>
  (url: URL): URL | undefined =>
    new ProxyRules(env).proxyFor(url)?.url;
