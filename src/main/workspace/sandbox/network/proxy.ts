// The one way out of the sandbox: an HTTP proxy that reaches only the hosts which are allowed.
import { lookup } from 'node:dns/promises';
import { Agent } from 'node:http';
import { BlockList, isIP, type LookupFunction, type Socket } from 'node:net';
import {
  RequestError,
  Server,
  type PrepareRequestFunctionOpts,
  type PrepareRequestFunctionResult,
} from 'proxy-chain';
import { messageOf } from '../../../../shared/errors.ts';
import type { Hosts } from './hosts.ts';

/** The user's own proxy for an address, if any. */
export type Upstream = (url: URL) => URL | undefined;

function subnets(...ranges: [address: string, prefix: number][]): (address: string) => boolean {
  const familyOf = (address: string) => (isIP(address) === 6 ? 'ipv6' : 'ipv4');
  const list = new BlockList();
  for (const [address, prefix] of ranges) list.addSubnet(address, prefix, familyOf(address));
  return (address) => list.check(address, familyOf(address));
}

const isThisMachine = subnets(['127.0.0.0', 8], ['0.0.0.0', 8], ['::', 127]);
/** Clouds hand out a machine's credentials at such addresses. */
const isLinkLocal = subnets(['169.254.0.0', 16], ['fe80::', 10]);

/** The name under which a host or an address is asked about. */
const nameOf = (host: string) =>
  isThisMachine(host.replace(/^\[|\]$/g, '')) || /(^|\.)localhost$/.test(host) ? 'localhost' : host;

async function route(
  hosts: Hosts,
  upstream: Upstream,
  { hostname, port, isHttp }: PrepareRequestFunctionOpts,
) {
  async function admit(host: string): Promise<void> {
    const refusal = await hosts.refusalOf(nameOf(host), port);
    if (refusal !== null) throw new RequestError(refusal, 403);
  }
  // Parsing gives one spelling to each name and address.
  const url = new URL(`${isHttp ? 'http' : 'https'}://${hostname}:${port}`);
  const host = url.hostname.replace(/\.$/, '');
  // It comes before the look-up, which would itself carry the name off the machine.
  await admit(host);
  const proxy = upstream(url);
  if (proxy) return { upstreamProxyUrl: proxy.href.replace(/^socks5:/, 'socks5h:') };

  const addresses = await lookup(url.hostname.replace(/^\[|\]$/g, ''), { all: true });
  for (const { address } of addresses)
    if (isThisMachine(address) || isLinkLocal(address)) await admit(address);
  // The connection goes to the very addresses that were checked.
  const checked: LookupFunction = (_name, _options, done) => done(null, addresses);
  return { dnsLookup: checked as PrepareRequestFunctionResult['dnsLookup'] };
}

export class Proxy {
  readonly #server: Server;
  /** Its own, so that no connection that another command was allowed is used again. */
  readonly #agent = new Agent({ keepAlive: true });

  constructor(hosts: Hosts, upstream: Upstream) {
    this.#server = new Server({
      prepareRequestFunction: async (request) => {
        try {
          return { ...(await route(hosts, upstream, request)), httpAgent: this.#agent };
        } catch (error) {
          if (error instanceof RequestError) throw error;
          const text = `Clew's proxy could not reach ${request.hostname}: ${messageOf(error)}`;
          hosts.tell(text);
          throw new RequestError(text, 502);
        }
      },
    });
  }

  accept(socket: Socket): void {
    this.#server.server.emit('connection', socket);
  }

  close(): void {
    this.#server.closeConnections();
    this.#agent.destroy();
  }
}
