// What must be allowed before an address is fetched.
import ipaddr from 'ipaddr.js';
import type { FetchAction } from '../../../../shared/approval.ts';
import { ClewError } from '../../../../shared/errors.ts';

/** The prefix under which a network that has only IPv6 reaches IPv4 addresses. */
const NAT64 = ipaddr.parseCIDR('64:ff9b::/96');

const isLocalName = (host: string) => /(^|\.)localhost$/.test(host);

/** All that is not the public internet: this machine, its networks, and the ranges that are set aside. */
export function isPrivate(host: string): boolean {
  const bare = host.replace(/^\[|\]$/g, '');
  if (!ipaddr.isValid(bare)) return isLocalName(host);
  const address = ipaddr.process(bare);
  const isTranslated = address.kind() === 'ipv6' && address.match(NAT64);
  const reached = isTranslated ? ipaddr.fromByteArray(address.toByteArray().slice(-4)) : address;
  return reached.range() !== 'unicast';
}

/** Parsing gives one spelling to each name and address. */
export function parseAddress(text: string, base?: URL): URL {
  const url = URL.parse(text, base?.href);
  if (!url || !/^https?:$/.test(url.protocol))
    throw new ClewError('invalid', 'Only an address that begins with http:// or https:// can be fetched.');
  if (url.username || url.password)
    throw new ClewError('invalid', 'An address with a user name or a password is not fetched.');
  url.hash = '';
  return url;
}

/** A private host is allowed port by port, since each is another program. */
export function actionFor(url: URL, host = url.hostname.replace(/\.$/, '')): FetchAction {
  const action = { kind: 'fetch', host, url: url.href } as const;
  if (isPrivate(host))
    return { ...action, private: true, port: Number(url.port || (url.protocol === 'https:' ? 443 : 80)) };
  return url.port ? { ...action, port: Number(url.port) } : action;
}

/** The addresses to connect to. If a name that looks public has private ones, it is one of those, with its own question. */
export function routeOf(url: URL, addresses: string[]): { addresses: string[]; action?: FetchAction } {
  const inside = actionFor(url).private ? [] : addresses.filter(isPrivate);
  const address = inside.find((each) => !each.includes(':')) ?? inside[0];
  if (address === undefined) return { addresses };
  return { addresses: [address], action: actionFor(url, address.includes(':') ? `[${address}]` : address) };
}
