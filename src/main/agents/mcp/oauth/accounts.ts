// The sign-ins to all servers: starting, cancelling and ending them.
import type { McpServerView } from '../../../../shared/agents.ts';
import type { Clock } from '../../../../shared/clock.ts';
import { ClewError, messageOf } from '../../../../shared/errors.ts';
import type { McpServer } from '../../../store/settings/mcp-settings.ts';
import type { McpSignIns, ServerKey } from '../../../store/settings/mcp-sign-ins.ts';
import { Account, SignInNeeded } from './account.ts';
import type { SignInControl } from './browser-sign-in.ts';

const SIGN_IN_MINUTES = 10;

type SignInView = Pick<McpServerView, 'signed_in' | 'needs_sign_in' | 'sign_in_page' | 'sign_in_problem'>;

interface Pending {
  cancel: AbortController;
  page: string | null;
  ended: Promise<unknown>;
}

export class Accounts {
  readonly #store: McpSignIns;
  readonly #clock: Clock;
  readonly #pending = new Map<string, Pending>();
  /** Settings may have been closed by the time a sign-in fails. */
  readonly #problems = new Map<string, string>();

  constructor(store: McpSignIns, clock: Clock) {
    this.#store = store;
    this.#clock = clock;
  }

  /** Undefined for a program, and for a server whose entry has an Authorization header of its own. */
  of(name: string, server: McpServer): Account | undefined {
    if (
      server.type === 'stdio' ||
      Object.keys(server.headers).some((header) => /^authorization$/i.test(header))
    )
      return undefined;
    return new Account(name, server, this.#store, this.#clock);
  }

  view(name: string, server: McpServer): SignInView {
    const { grant, challenge } = this.of(name, server)?.state ?? {};
    return {
      signed_in: grant !== undefined,
      needs_sign_in: challenge !== undefined,
      sign_in_page: this.#pending.get(name)?.page ?? null,
      sign_in_problem: this.#problems.get(name) ?? null,
    };
  }

  /** The server with the user's token as a header. Throws if it is known to need one, and there is none. */
  async withToken(name: string, server: McpServer): Promise<McpServer> {
    const account = this.of(name, server);
    if (!account) return server;
    const token = await account.lastingToken();
    if (token)
      return { ...account.server, headers: { ...account.server.headers, Authorization: `Bearer ${token}` } };
    if (account.state.challenge) throw new SignInNeeded();
    return server;
  }

  /** Takes the place of a sign-in to that server that is under way. Resolves to false if it is cancelled. */
  async signIn(
    account: Account,
    { probe, onPage }: Pick<SignInControl, 'probe' | 'onPage'>,
  ): Promise<boolean> {
    const { name } = account.key;
    while (this.#pending.has(name)) await this.cancel(name);
    this.#problems.delete(name);
    const cancel = new AbortController();
    const tooLate = new ClewError('auth', `The sign-in was not finished within ${SIGN_IN_MINUTES} minutes.`);
    const cancelTimeout = this.#clock.after(SIGN_IN_MINUTES * 60_000, () => cancel.abort(tooLate));
    const control: SignInControl = {
      clock: this.#clock,
      signal: cancel.signal,
      probe,
      onPage: (url) => onPage((pending.page = url)),
    };
    const signingIn = import('./browser-sign-in.ts')
      .then(({ signInWithBrowser }) => signInWithBrowser(account, control))
      .finally(() => {
        cancelTimeout();
        this.#pending.delete(name);
      });
    const pending: Pending = { cancel, page: null, ended: Promise.allSettled([signingIn]) };
    this.#pending.set(name, pending);
    try {
      await signingIn;
      return true;
    } catch (error) {
      if (cancel.signal.aborted && error !== tooLate) return false;
      this.#problems.set(name, messageOf(error));
      throw error;
    }
  }

  /** Cancels the sign-in to that server, or to all, and resolves once it can save nothing more. */
  async cancel(name?: string): Promise<void> {
    const chosen = [...this.#pending].filter(([server]) => name === undefined || server === name);
    await Promise.all(chosen.map(([, { cancel, ended }]) => (cancel.abort(), ended)));
    if (name !== undefined) this.#problems.delete(name);
  }

  /** Deletes tokens as `McpSignIns.remove` does, and then has them revoked. */
  async signOut(isGone: (name: string) => boolean, spared?: ServerKey[]): Promise<void> {
    const grants = await this.#store.remove(isGone, spared);
    await Promise.all(grants.map(async (grant) => (await import('./token-endpoint.ts')).revoke(grant)));
  }
}
