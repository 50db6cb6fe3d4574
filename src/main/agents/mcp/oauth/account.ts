// The user's sign-in to one server, as turns use it. Nothing here opens a browser.
import { isDeepStrictEqual } from 'node:util';
import type { Clock } from '../../../../shared/clock.ts';
import { ClewError } from '../../../../shared/errors.ts';
import type { RemoteServer } from '../../../store/settings/mcp-settings.ts';
import type {
  Challenge,
  Grant,
  McpSignIns,
  ServerKey,
  SignInState,
} from '../../../store/settings/mcp-sign-ins.ts';

export class SignInNeeded extends ClewError {
  constructor(need = 'It needs you to sign in') {
    super('auth', `${need}. Do so in Settings → MCP servers.`);
  }
}

export class Account {
  readonly server: RemoteServer;
  readonly key: ServerKey;
  /** The tokens that it has handed out, to be kept out of whatever the server says. */
  readonly secrets = new Set<string>();
  readonly #store: McpSignIns;
  readonly #clock: Clock;

  constructor(name: string, server: RemoteServer, store: McpSignIns, clock: Clock) {
    this.server = server;
    this.key = { name, url: server.url };
    this.#store = store;
    this.#clock = clock;
  }

  /** Read afresh each time, since another process may have renewed it or signed out. */
  get state(): SignInState {
    return this.#store.read(this.key);
  }

  /** The access token, renewed first if it has expired. Undefined if the user is not signed in. */
  async token(): Promise<string | undefined> {
    const { grant } = this.state;
    return grant && this.#lifeUsed(grant) >= 1 ? this.renew(grant.tokens.access_token) : this.#handOut(grant);
  }

  /** The same for an external agent, which cannot renew it, and so gets one with half its life left. */
  async lastingToken(): Promise<string | undefined> {
    const { grant } = this.state;
    if (!grant?.tokens.refresh_token || this.#lifeUsed(grant) < 0.5) return this.token();
    return this.renew(grant.tokens.access_token).catch((error: unknown) => {
      if (this.#lifeUsed(grant) >= 1) throw error;
      return this.#handOut(grant);
    });
  }

  /** A token in place of `stale`. Undefined if the sign-in is over; throws if it may work later. */
  async renew(stale: string): Promise<string | undefined> {
    const isStale = ({ grant }: SignInState) => grant?.tokens.access_token === stale;
    await this.#store.renewing(this.key, async () => {
      const { grant } = this.state;
      if (!grant || !isStale({ grant })) return;
      const renewed = await (await import('./token-endpoint.ts')).refresh(grant, this.#clock);
      // A sign-out or a new sign-in in the meantime stands.
      await this.#store.update(this.key, (now) =>
        isStale(now) ? { grant: renewed, challenge: now.challenge ?? (renewed ? undefined : {}) } : now,
      );
    });
    return this.#handOut(this.state.grant);
  }

  /** Kept on disk, so that Settings offers the sign-in that a turn in any process was asked for. */
  async setChallenge(challenge: Challenge | undefined): Promise<void> {
    const asStored = (value: Challenge | undefined) => value && [value.scope, value.resource_metadata];
    if (!isDeepStrictEqual(asStored(this.state.challenge), asStored(challenge)))
      await this.#store.update(this.key, () => ({ challenge }));
  }

  signedIn(grant: Grant): Promise<void> {
    return this.#store.update(this.key, () => ({ grant, challenge: undefined }));
  }

  #handOut(grant: Grant | undefined): string | undefined {
    if (grant) this.secrets.add(grant.tokens.access_token);
    return grant?.tokens.access_token;
  }

  #lifeUsed({ issued_at, tokens: { expires_in } }: Grant): number {
    return expires_in ? (this.#clock.now().getTime() - Date.parse(issued_at)) / (expires_in * 1000) : 0;
  }
}
