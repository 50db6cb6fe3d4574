import type { Environment } from '../../store/settings/providers.ts';

/**
 * Has the global `fetch` honour the proxy variables and the system's certificates. Each entry calls it once.
 * Nothing is loaded or read before the first request, which waits for `envComplete`.
 */
export function setUpNetwork(env: Environment, envComplete?: Promise<void>): void {
  const builtIn = globalThis.fetch;
  const load = async () => {
    const [{ networkFetch }] = await Promise.all([import('./network-fetch.ts'), envComplete]);
    return networkFetch(builtIn, env);
  };
  let loaded: Promise<typeof fetch> | undefined;
  globalThis.fetch = async (input, init) => (await (loaded ??= load()))(input, init);
}
