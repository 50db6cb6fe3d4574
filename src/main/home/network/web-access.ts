// Requests for the fetch tool. The global `fetch` would look a name up again, and could get another answer.
import { lookup } from 'node:dns/promises';
import { isIP, type LookupFunction } from 'node:net';
import { Agent, fetch } from 'undici';
import { ClewError, messageOf } from '../../../shared/errors.ts';
import { rootCause } from '../../../shared/network-error.ts';
import { CLIENT_INFO } from '../../agents/client-info.ts';
import type { Web } from '../../agents/tools/fetch/web.ts';
import { errnoOf } from '../../disk/fs-errors.ts';
import type { Environment } from '../../store/settings/providers.ts';
import { trustCertificates } from './certificates.ts';
import { explainFailure } from './failures.ts';
import { proxyAgent } from './proxy-dispatcher.ts';
import { ProxyRules, withoutBrackets } from './proxy-rules.ts';

/** Gives a name's addresses. */
export type Resolver = (name: string) => Promise<string[]>;

const HEADERS = {
  'user-agent': `${CLIENT_INFO.name}/${CLIENT_INFO.version}`,
  accept: 'text/markdown, text/html;q=0.9, */*;q=0.8',
};

const systemResolver: Resolver = async (name) =>
  (await lookup(name, { all: true })).map(({ address }) => address);

function agentFor(addresses: string[]): Agent {
  const found = addresses.map((address) => ({ address, family: isIP(address) }));
  const pinned: LookupFunction = (_name, _options, done) => done(null, found);
  return new Agent({ connect: { lookup: pinned, autoSelectFamily: true } });
}

export function webAccess(env: Environment, resolver = systemResolver): Web {
  const rules = new ProxyRules(env);
  let trust: { problem: string | undefined } | undefined;

  function failure(error: unknown, url: URL): Error {
    if (!(error instanceof Error)) return new Error(messageOf(error));
    const cause = rootCause(error);
    const reason = messageOf(cause) || (errnoOf(cause) ?? 'no reason was given');
    return (
      explainFailure(error, { url, rules, trustProblem: trust?.problem }) ??
      new ClewError('unavailable', `${url.host} could not be read: ${reason}.`, { cause })
    );
  }

  async function* explained(body: AsyncIterable<Uint8Array> | null, url: URL) {
    try {
      if (body) yield* body;
    } catch (error) {
      throw failure(error, url);
    }
  }

  return {
    async resolve(url) {
      const host = withoutBrackets(url.hostname);
      if (isIP(host)) return [host];
      return resolver(host).catch((cause: unknown) => {
        if (rules.proxyFor(url)) return [];
        throw new ClewError('unavailable', `The host ${host} was not found.`, { cause });
      });
    },
    async get(url, addresses, signal) {
      const proxy = rules.proxyFor(url);
      if (url.protocol === 'https:' || proxy) trust ??= trustCertificates(env);
      const dispatcher = proxy ? proxyAgent(proxy) : agentFor(addresses);
      try {
        const response = await fetch(url, { dispatcher, signal, headers: HEADERS, redirect: 'manual' });
        return {
          status: response.status,
          header: (name) => response.headers.get(name),
          body: explained(response.body, url),
          [Symbol.asyncDispose]: () => dispatcher.destroy(),
        };
      } catch (error) {
        await dispatcher.destroy();
        throw failure(error, url);
      }
    },
  };
}
