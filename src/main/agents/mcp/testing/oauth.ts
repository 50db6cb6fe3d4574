// A server behind OAuth, and its authorization server, which refuses all that the specification says to refuse.
import { createHash, randomUUID } from 'node:crypto';
import { httpServer, listen } from './servers.ts';

const refuse = (error: string, status = 400) => Response.json({ error }, { status });

/** `metadata` changes what the authorization server says of itself. `clients` were registered by hand. */
export async function oauthServer({ metadata = {}, clients = [], ...serverOptions } = {}) {
  const codes = new Map();
  const access = new Map();
  const refresh = new Map();
  const state = {
    /** Changes what the browser is sent back with. */
    redirect: {} as Record<string, string>,
    /** What a call needs. */
    scope: 'read',
    outage: false,
    /** Where the server redirects every request. */
    movedTo: undefined as string | undefined,
    refreshes: 0,
    issued: [] as string[],
  };

  function issue(grant: { client_id: string; scope: string }) {
    const [access_token, refresh_token] = [`access-${randomUUID()}`, `refresh-${randomUUID()}`];
    access.set(access_token, grant);
    refresh.set(refresh_token, grant);
    state.issued.push(access_token, refresh_token);
    return Response.json({ access_token, refresh_token, token_type: 'Bearer', expires_in: 3600 });
  }

  function authorize(asked: Record<string, string>) {
    const client = clients.find(({ client_id }) => client_id === asked.client_id);
    if (!client?.redirect_uris.includes(asked.redirect_uri) || asked.code_challenge_method !== 'S256')
      return refuse('invalid_request');
    const code = randomUUID();
    codes.set(code, asked);
    const back = new URLSearchParams({ code, state: asked.state, iss: issuer.origin, ...state.redirect });
    return Response.redirect(`${asked.redirect_uri}?${back}`);
  }

  function token(form: Record<string, string>, client_id: string) {
    if (form.resource !== server.entry.url) return refuse('invalid_target');
    const [kept, key] =
      form.grant_type === 'refresh_token' ? [refresh, form.refresh_token] : [codes, form.code];
    const grant = kept.get(key);
    // Each works once.
    if (!kept.delete(key) || grant.client_id !== client_id) return refuse('invalid_grant');
    if (kept === refresh) state.refreshes++;
    else if (
      grant.redirect_uri !== form.redirect_uri ||
      grant.code_challenge !== createHash('sha256').update(form.code_verifier).digest('base64url')
    )
      return refuse('invalid_grant');
    return issue(grant);
  }

  function revoke(form: Record<string, string>) {
    const grant = refresh.get(form.token);
    for (const kept of [access, refresh]) for (const [key, of] of kept) if (of === grant) kept.delete(key);
    return new Response();
  }

  const issuer = await listen(async (request) => {
    const { pathname, searchParams } = new URL(request.url);
    if (state.outage) return new Response('Down for now', { status: 503 });
    if (pathname === '/.well-known/oauth-authorization-server')
      return Response.json({
        issuer: issuer.origin,
        authorization_endpoint: `${issuer.origin}/authorize`,
        token_endpoint: `${issuer.origin}/token`,
        registration_endpoint: `${issuer.origin}/register`,
        revocation_endpoint: `${issuer.origin}/revoke`,
        response_types_supported: ['code'],
        code_challenge_methods_supported: ['S256'],
        authorization_response_iss_parameter_supported: true,
        ...metadata,
      });
    if (pathname === '/authorize') return authorize(Object.fromEntries(searchParams));
    if (request.method !== 'POST') return refuse('not_found', 404);
    if (pathname === '/register') {
      clients.push({ ...(await request.json()), client_id: randomUUID() });
      return Response.json(clients.at(-1), { status: 201 });
    }
    const form = Object.fromEntries(new URLSearchParams(await request.text()));
    const basic = request.headers.get('authorization')?.replace('Basic ', '');
    const [id, secret] = basic ? atob(basic).split(':') : [form.client_id];
    if (!clients.some(({ client_id, client_secret }) => client_id === id && client_secret === secret))
      return refuse('invalid_client', 401);
    return pathname === '/revoke' ? revoke(form) : token(form, id);
  });

  const server = await httpServer({
    ...serverOptions,
    async intercept(request) {
      if (state.movedTo) return Response.redirect(state.movedTo, 307);
      // Not at the well-known address, so that only the challenge leads to it.
      if (new URL(request.url).pathname === '/about')
        return Response.json({ resource: server.entry.url, authorization_servers: [issuer.origin] });
      const challenge = (status: number, more: string) =>
        new Response(null, {
          status,
          headers: { 'www-authenticate': `Bearer resource_metadata="${server.origin}/about", ${more}` },
        });
      const grant = access.get(request.headers.get('authorization')?.replace('Bearer ', ''));
      if (!grant) return challenge(401, 'scope="read"');
      const isCall = (await request.clone().text()).includes('tools/call');
      return isCall && !grant.scope.split(' ').includes(state.scope)
        ? challenge(403, `error="insufficient_scope", scope="${state.scope}"`)
        : undefined;
    },
  });

  return Object.assign(state, {
    entry: { url: server.entry.url },
    access,
    refresh,
    async [Symbol.asyncDispose]() {
      for (const each of [server, issuer]) await each[Symbol.asyncDispose]();
    },
  });
}
