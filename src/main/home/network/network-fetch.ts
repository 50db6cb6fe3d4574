import type { Environment } from '../../store/settings/providers.ts';
import { trustCertificates } from './certificates.ts';
import { explainFailure } from './failures.ts';
import { isLoopback, ProxyRules } from './proxy-rules.ts';

/** Node's `fetch`, through the proxies and with the certificates that `env` asks for, and with clearer failures. */
export async function networkFetch(builtIn: typeof fetch, env: Environment): Promise<typeof fetch> {
  const rules = new ProxyRules(env);
  if (rules.hasProxy) (await import('./proxy-dispatcher.ts')).dispatchByRules(rules);
  let trust: { problem: string | undefined } | undefined;

  return async (input, init) => {
    const url = new URL(input instanceof Request ? input.url : input);
    // Reading the system's store takes a while, and a local model has no use for it.
    if (url.protocol === 'https:' || !isLoopback(url)) trust ??= trustCertificates(env);
    try {
      return await builtIn(input, init);
    } catch (error) {
      if (!(error instanceof TypeError) || init?.signal?.aborted) throw error;
      const cause = explainFailure(error, { url, rules, trustProblem: trust?.problem });
      // Libraries know a network failure by this type and message.
      throw cause ? new TypeError(error.message, { cause }) : error;
    }
  };
}
