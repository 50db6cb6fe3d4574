// The global fetch, as requests to a provider need it.
import type { Provider } from '../../../store/settings/providers.ts';
import { patientFetch } from '../../patient-fetch.ts';

/** A vendor that is silent for five minutes has lost the request. Any other server may be slowly reading it. */
export const providerFetch =
  ({ at_vendor }: Provider): typeof fetch =>
  (input, init) =>
    // A redirect would take the key and the thread to a host that the user did not choose.
    (at_vendor ? fetch : patientFetch)(input, { ...init, redirect: 'manual' });

export function keyHeaders({ key, preset }: Provider): Record<string, string> {
  if (key === undefined) return {};
  return preset.keyHeader ? { [preset.keyHeader]: key } : { authorization: `Bearer ${key}` };
}

/** An address in the server's own API, which is beside its OpenAI-compatible one. */
export const nativeUrl = ({ base_url }: Provider, path: string): string =>
  base_url.replace(/\/v1$/, '') + path;
