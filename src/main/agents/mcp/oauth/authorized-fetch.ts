import { extractWWWAuthenticateParams, type FetchLike } from '@modelcontextprotocol/client';
import { patientFetch } from '../../patient-fetch.ts';
import { SignInNeeded, type Account } from './account.ts';

/**
 * Sends the account's token, and renews it once if it is refused. The transports call it only for the server's origin.
 * The SDK's own `authProvider` is not told which token was refused, so two processes would renew in turn without end.
 */
export const authorizedFetch =
  (account: Account): FetchLike =>
  async (url, init) => {
    const send = (token: string | undefined) => {
      const headers = new Headers(init?.headers);
      if (token) headers.set('authorization', `Bearer ${token}`);
      return patientFetch(url, { ...init, headers });
    };
    const token = await account.token();
    let response = await send(token);
    const renewed = response.status === 401 && token && (await account.renew(token));
    if (renewed) {
      await response.body?.cancel();
      response = await send(renewed);
    }

    const { resourceMetadataUrl, scope, error } = extractWWWAuthenticateParams(response);
    const lacksScope = response.status === 403 && error === 'insufficient_scope';
    const { headers, oauth } = account.server;
    // With no sign of OAuth, a 401 means that a key in the headers is wrong.
    const mayTakeOAuth = Boolean(token ?? resourceMetadataUrl ?? oauth) || Object.keys(headers).length === 0;
    if (!lacksScope && !(response.status === 401 && mayTakeOAuth)) return response;

    await response.body?.cancel();
    await account.setChallenge({ scope, resource_metadata: resourceMetadataUrl?.href });
    throw new SignInNeeded(lacksScope ? 'It needs you to sign in again, and allow it more' : undefined);
  };
