// The user's set-up as one attempt reads it: asking for trust where that is needed, and naming what is skipped.
import type { RepositoryContent } from '../../../shared/approval.ts';
import { messageOf } from '../../../shared/errors.ts';
import { countOf } from '../../../shared/text.ts';
import type { Attempt } from '../../agents/agent.ts';
import { Denied } from '../../agents/gate.ts';
import type { McpServers } from '../../agents/mcp/mcp-servers.ts';
import { Notices } from '../../agents/notices.ts';
import type { Session } from '../../store/sessions/session.ts';
import { isTrusted } from '../../store/settings/project-settings.ts';
import type { Masker } from '../../workspace/secrets/masker.ts';
import { readCatalog, type Headers, type Template } from '../../workspace/setup/catalog.ts';
import { readSetup, surroundingsOf, type SetupStores } from '../../workspace/setup/read-setup.ts';
import type { SetupFiles, Surroundings } from '../../workspace/setup/setup-files.ts';
import type { Stores } from '../stores.ts';

/** Each is a note in the thread, which the model is sent too. */
const MOST_NAMED = 20;

/** What all the attempts and menus of a home share. */
export class SetupHost {
  readonly stores: SetupStores & Stores<'commandHost' | 'secrets' | 'worktrees'>;
  readonly mcp: () => Promise<McpServers>;
  readonly headers: Headers = new Map();
  readonly notices = new Notices();
  /** The lists of outside files that the user would not trust. */
  readonly declined = new WeakMap<Session, Set<string>>();

  constructor(stores: SetupHost['stores'], mcp: SetupHost['mcp']) {
    this.stores = stores;
    this.mcp = mcp;
  }

  hasTrusted(project: string | null, what: RepositoryContent): boolean {
    return project !== null && isTrusted(this.stores.settings.projects.read(project).trusted, what);
  }
}

export class AttemptSetup {
  readonly host: SetupHost;
  readonly attempt: Attempt;
  #surroundings: Promise<Surroundings>;
  #masker: Masker | undefined;
  #catalog: Promise<Map<string, Template>> | undefined;

  constructor(host: SetupHost, attempt: Attempt) {
    this.host = host;
    this.attempt = attempt;
    this.#surroundings = attempt.readable.then((readable) => this.#survey(readable));
  }

  /** From here on the place's own folder is read, even if it is a worktree that had to be waited for. */
  async untilReady(): Promise<void> {
    const { ready, readable, place } = this.attempt;
    await ready;
    if ((await readable) !== place.folder) this.#surroundings = Promise.resolve(this.#survey(place.folder));
  }

  async read<T>(read: (files: SetupFiles) => Promise<T>): Promise<T> {
    const { value, problems } = await readSetup(
      await this.#surroundings,
      (what) => this.#trustOnce(what),
      read,
    );
    await this.report(problems);
    return value;
  }

  catalog(): Promise<Map<string, Template>> {
    return (this.#catalog ??= this.read((files) => readCatalog(files, this.host.headers)));
  }

  report(problems: string[]): Promise<void> {
    const more = problems.length - MOST_NAMED;
    const rest = more > 0 ? [`Skipped as well: ${countOf(more, 'other file')}.`] : [];
    return this.host.notices.report(this.attempt, [...problems.slice(0, MOST_NAMED), ...rest]);
  }

  /** Asks, unless it has been trusted before. */
  async trust(what: RepositoryContent): Promise<boolean> {
    const { place, remote, signal, aside } = this.attempt;
    if (remote) return false;
    try {
      if (!this.host.hasTrusted(place.project, what))
        await aside('setup', { actions: [{ kind: 'trust', ...what }], run: () => Promise.resolve() });
      return true;
    } catch (error) {
      signal.throwIfAborted();
      if (!(error instanceof Denied))
        await this.report([`${what.source} is not trusted. ${messageOf(error)}`]);
      return false;
    }
  }

  /** For a file that was not written to be sent, and so may hold a key. */
  async masked(text: string): Promise<string> {
    if (!this.#masker) {
      // The attempt's own is of a worktree that may still be empty.
      const checkpoint_root = (await this.#surroundings).project?.root ?? null;
      this.#masker = this.host.stores.secrets.maskerFor({ ...this.attempt.place, checkpoint_root });
      await this.#masker.refresh();
    }
    return this.#masker.mask(text);
  }

  /** Files are read for every turn, so a no holds for the session. */
  async #trustOnce(what: RepositoryContent): Promise<boolean> {
    const { session } = this.attempt;
    const declined = this.host.declined.get(session) ?? new Set();
    this.host.declined.set(session, declined);
    if (declined.has(what.content)) return false;
    const isTrusted = await this.trust(what);
    if (!isTrusted) declined.add(what.content);
    return isTrusted;
  }

  #survey(readable: string): Surroundings {
    const { place, remote } = this.attempt;
    return surroundingsOf(this.host.stores, place, { readable, remote });
  }
}
