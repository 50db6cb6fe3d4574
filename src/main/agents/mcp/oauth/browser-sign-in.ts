// One sign-in in the browser. The SDK does the discovery, the registration, PKCE and the exchange of the code.
import {
  auth,
  computeScopeUnion,
  discoverOAuthServerInfo,
  validateAuthorizationResponseIssuer,
  type AuthorizationServerMetadata,
  type OAuthClientProvider,
  type OAuthServerInfo,
  type StoredOAuthClientInformation,
  type StoredOAuthTokens,
} from '@modelcontextprotocol/client';
import type { Clock } from '../../../../shared/clock.ts';
import { ClewError } from '../../../../shared/errors.ts';
import type { RemoteServer } from '../../../store/settings/mcp-settings.ts';
import { Grant } from '../../../store/settings/mcp-sign-ins.ts';
import { unlessAborted } from '../../unless-aborted.ts';
import { causeOf } from '../server-errors.ts';
import { secretsOf } from '../server-secrets.ts';
import type { Account } from './account.ts';
import { listenForRedirect, type RedirectListener } from './redirect-listener.ts';
import { isSecure, promptFetch } from './token-endpoint.ts';

export interface SignInControl {
  clock: Clock;
  signal: AbortSignal;
  /** Connects to the server, whose refusal says where to sign in and for what. */
  probe: () => Promise<unknown>;
  /** Is given the page to open, which is on HTTPS or on this machine. */
  onPage: (url: string) => void;
}

const refusal = (message: string) => new ClewError('auth', message);

/** The SDK would guess the endpoints, and go on without PKCE or TLS, where the specification says to refuse. */
function usableMetadata({ authorizationServerMetadata: metadata }: OAuthServerInfo, { oauth }: RemoteServer) {
  if (!metadata) throw refusal('It offers no OAuth sign-in. Add it as JSON, with its token in "headers".');
  if (![metadata.authorization_endpoint, metadata.token_endpoint].every((url) => isSecure(new URL(url))))
    throw refusal('Its sign-in is not on HTTPS, so Clew will not open it.');
  if (!metadata.code_challenge_methods_supported?.includes('S256'))
    throw refusal('Its sign-in does not support PKCE, which MCP requires.');
  if (!metadata.registration_endpoint && !oauth?.clientId)
    throw refusal(
      'It does not let Clew register itself. Register a client with it, and give that as "oauth.clientId".',
    );
  return metadata;
}

function codeIn(params: URLSearchParams, metadata: AuthorizationServerMetadata) {
  const iss = params.get('iss') ?? undefined;
  // Not even an error is to be believed from another issuer.
  validateAuthorizationResponseIssuer({
    iss,
    expectedIssuer: metadata.issuer,
    issParameterSupported: metadata.authorization_response_iss_parameter_supported === true,
  });
  const authorizationCode = params.get('code');
  if (authorizationCode) return { authorizationCode, iss };
  if (params.get('error') === 'access_denied') throw refusal('Access was denied in the browser.');
  throw new Error(
    params.get('error_description') ?? params.get('error') ?? 'The browser came back with no code.',
  );
}

/** What the SDK hands over on the way. It is kept in memory, so a sign-in that fails leaves the last one whole. */
interface Progress {
  client?: StoredOAuthClientInformation;
  tokens?: StoredOAuthTokens;
  verifier: string;
  page?: URL;
}

function providerFor(
  listener: RedirectListener,
  discovered: OAuthServerInfo,
  progress: Progress,
): OAuthClientProvider {
  return {
    redirectUrl: listener.url,
    clientMetadata: {
      client_name: 'Clew',
      redirect_uris: [listener.url],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: 'none',
    },
    sdkLogger: {},
    state: () => listener.state,
    discoveryState: () => discovered,
    clientInformation: () => progress.client,
    saveClientInformation: (client) => void (progress.client = client),
    tokens: () => undefined,
    saveTokens: (tokens) => void (progress.tokens = tokens),
    codeVerifier: () => progress.verifier,
    saveCodeVerifier: (verifier) => void (progress.verifier = verifier),
    redirectToAuthorization: (page) => void (progress.page = page),
  };
}

async function run(account: Account, { clock, signal, probe, onPage }: SignInControl): Promise<void> {
  await unlessAborted(probe(), signal);
  const { url, oauth } = account.server;
  const { grant, challenge } = account.state;
  const request = {
    serverUrl: url,
    resourceMetadataUrl: URL.parse(challenge?.resource_metadata ?? '') ?? undefined,
    scope: computeScopeUnion(oauth?.scopes, grant?.tokens.scope, challenge?.scope),
    fetchFn: promptFetch(signal),
  };
  const discovered = await discoverOAuthServerInfo(url, request);
  const metadata = usableMetadata(discovered, account.server);

  using listener = await listenForRedirect(oauth?.callbackPort);
  const progress: Progress = { verifier: '' };
  if (oauth?.clientId) progress.client = { client_id: oauth.clientId, client_secret: oauth.clientSecret };
  const provider = providerFor(listener, discovered, progress);
  await auth(provider, request);
  if (!progress.page) throw new Error('It gave no page to open.');
  signal.throwIfAborted();
  onPage(progress.page.href);

  const redirect = await unlessAborted(listener.redirect, signal);
  try {
    await auth(provider, { ...request, ...codeIn(redirect.params, metadata) });
    // A server that grants what was asked for need not repeat it.
    const { scope, resource } = Object.fromEntries(progress.page.searchParams);
    const tokens = { scope, ...progress.tokens };
    const issued_at = clock.now().toISOString();
    await account.signedIn(Grant.parse({ tokens, issued_at, resource, client: progress.client, metadata }));
  } catch (error) {
    await redirect.answer('failed');
    throw error;
  }
  await redirect.answer('signedIn');
}

/** Resolves once the tokens are saved. If the signal aborts, rejects with its reason. */
export async function signInWithBrowser(account: Account, control: SignInControl): Promise<void> {
  try {
    await run(account, control);
  } catch (error) {
    control.signal.throwIfAborted();
    if (error instanceof ClewError) throw error;
    throw refusal(`The sign-in failed: ${causeOf(error, secretsOf(account.server))}`);
  }
}
