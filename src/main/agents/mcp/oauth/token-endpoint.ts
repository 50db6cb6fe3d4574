// Requests to the authorization server about tokens that Clew already has.
import {
  OAuthError,
  OAuthErrorCode,
  refreshAuthorization,
  selectClientAuthMethod,
  type FetchLike,
} from '@modelcontextprotocol/client';
import type { Clock } from '../../../../shared/clock.ts';
import { ClewError } from '../../../../shared/errors.ts';
import { Grant } from '../../../store/settings/mcp-sign-ins.ts';
import { causeOf } from '../server-errors.ts';

const REQUEST_MS = 20_000;
/** Answers which mean that asking again will not help. */
const GRANT_IS_OVER: string[] = [
  OAuthErrorCode.InvalidGrant,
  OAuthErrorCode.InvalidClient,
  OAuthErrorCode.UnauthorizedClient,
  OAuthErrorCode.InvalidToken,
  OAuthErrorCode.UnsupportedGrantType,
];

export const promptFetch =
  (...signals: AbortSignal[]): FetchLike =>
  (url, init) =>
    fetch(url, { ...init, signal: AbortSignal.any([...signals, AbortSignal.timeout(REQUEST_MS)]) });

/** OAuth allows plain HTTP only on this machine. */
export const isSecure = ({ protocol, hostname }: URL): boolean =>
  protocol === 'https:' || (protocol === 'http:' && ['localhost', '127.0.0.1', '[::1]'].includes(hostname));

const secretsOf = ({ tokens, client }: Grant) =>
  [tokens.access_token, tokens.refresh_token, client.client_secret].filter((secret) => secret !== undefined);

/** Undefined if only a new sign-in will do. It takes no signal: an answer that was dropped would cost the sign-in. */
export async function refresh(grant: Grant, clock: Clock): Promise<Grant | undefined> {
  const { tokens, client, metadata, resource } = grant;
  if (!tokens.refresh_token) return undefined;
  try {
    const renewed = await refreshAuthorization(metadata.issuer, {
      metadata,
      clientInformation: client,
      refreshToken: tokens.refresh_token,
      resource,
      fetchFn: promptFetch(),
    });
    return Grant.parse({
      ...grant,
      tokens: { scope: tokens.scope, ...renewed },
      issued_at: clock.now().toISOString(),
    });
  } catch (error) {
    if (error instanceof OAuthError && GRANT_IS_OVER.includes(error.code)) return undefined;
    throw new ClewError(
      'unavailable',
      `Its sign-in could not be renewed: ${causeOf(error, secretsOf(grant))}`,
    );
  }
}

/** RFC 7009, for which the SDK has no call. Does nothing if the server offers no way. */
export async function revoke(grant: Grant): Promise<void> {
  const { tokens, client, metadata } = grant;
  const endpoint = URL.parse(metadata.revocation_endpoint ?? '');
  if (!endpoint || !isSecure(endpoint)) return;
  const { client_id, client_secret = '' } = client;
  const method = selectClientAuthMethod(client, metadata.token_endpoint_auth_methods_supported ?? []);
  const body = new URLSearchParams({ token: tokens.refresh_token ?? tokens.access_token });
  const headers = new Headers();
  if (method === 'client_secret_basic')
    headers.set('authorization', `Basic ${btoa(`${client_id}:${client_secret}`)}`);
  else body.set('client_id', client_id);
  if (method === 'client_secret_post') body.set('client_secret', client_secret);
  try {
    const response = await promptFetch()(endpoint, { method: 'POST', headers, body, redirect: 'error' });
    await response.body?.cancel();
    if (!response.ok) throw new Error(`It answered with HTTP ${response.status}.`);
  } catch (error) {
    throw new ClewError(
      'unavailable',
      `Clew has deleted its tokens, but ${endpoint.host} did not revoke them: ${causeOf(error, secretsOf(grant))}`,
    );
  }
}
