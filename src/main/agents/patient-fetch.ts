import type { Dispatcher } from 'undici';

/** Where Node's `fetch` keeps its dispatcher, which is the one that knows the proxies. Importing undici for it is slow. */
const GLOBAL_DISPATCHER = Symbol.for('undici.globalDispatcher.1');

const withoutTimeouts: Pick<Dispatcher, 'dispatch'> = {
  dispatch: (request, handler) =>
    (Reflect.get(globalThis, GLOBAL_DISPATCHER) as Dispatcher).dispatch(
      { ...request, headersTimeout: 0, bodyTimeout: 0 },
      handler,
    ),
};

/** `fetch`, which would otherwise give up on a server that is silent for five minutes. Only the signal ends the wait. */
export const patientFetch: typeof fetch = (input, init) =>
  fetch(input, { ...init, dispatcher: withoutTimeouts as RequestInit['dispatcher'] });
