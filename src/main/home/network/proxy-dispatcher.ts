import { Agent, Pool, ProxyAgent, setGlobalDispatcher } from 'undici';
import type { Proxy, ProxyRules } from './proxy-rules.ts';

/** How long a proxy may take to open a tunnel. */
const TUNNEL_MS = 30_000;

export const proxyAgent = ({ url }: Proxy): ProxyAgent =>
  new ProxyAgent({
    uri: url.href,
    clientFactory: (origin, options) => new Pool(origin, { ...options, headersTimeout: TUNNEL_MS }),
  });

/** Routes each request of Node's `fetch`, and each redirect, as the rules say. */
export function dispatchByRules(rules: ProxyRules): void {
  const agents = new Map<string, ProxyAgent>();
  function agentFor(proxy: Proxy): ProxyAgent {
    const agent = agents.get(proxy.url.href) ?? proxyAgent(proxy);
    agents.set(proxy.url.href, agent);
    return agent;
  }

  // Unlike a dispatcher passed to `fetch`, the global one is adapted to whichever undici is built into Node.
  setGlobalDispatcher(
    new Agent().compose((direct) => (request, handler) => {
      const proxy = rules.proxyFor(new URL(String(request.origin)));
      return proxy ? agentFor(proxy).dispatch(request, handler) : direct(request, handler);
    }),
  );
}
