// The MCP servers that are running. Threads of one project share each, and it stops once none has used it for a while.
import type { Clock } from '../../../shared/clock.ts';
import { ClewError } from '../../../shared/errors.ts';
import { SESSION_IDLE_MS } from '../../../shared/limits.ts';
import { Pending } from '../../../shared/pending.ts';
import { isWithin } from '../../disk/folders.ts';
import type { McpServer } from '../../store/settings/mcp-settings.ts';
import type { ServerConnection } from './server-connection.ts';

const START_SECONDS = 60;

export interface Wanted {
  name: string;
  server: McpServer;
  folder: string;
}

type Open = (wanted: Wanted, signal: AbortSignal) => Promise<ServerConnection>;

const keyOf = ({ name, server, folder }: Wanted) =>
  JSON.stringify([name, server, server.type === 'stdio' && folder]);

interface Member {
  wanted: Wanted;
  opening: Promise<ServerConnection>;
  connection?: ServerConnection;
  cancel: AbortController;
  users: number;
  cancelIdleEnd?: () => void;
}

export class ServerPool {
  readonly #clock: Clock;
  readonly #open: Open;
  readonly #members = new Map<string, Member>();
  readonly #leaving = new Pending();

  constructor(clock: Clock, open: Open) {
    this.#clock = clock;
    this.#open = open;
  }

  /** Starts the server unless it is running, and keeps it for at least as long as `work` takes. */
  async use<T>(wanted: Wanted, work: (connection: ServerConnection) => Promise<T>): Promise<T> {
    const key = keyOf(wanted);
    if (this.#members.get(key)?.connection?.closed) this.#drop(key);
    const member = this.#members.get(key) ?? this.#start(key, wanted);
    member.cancelIdleEnd?.();
    member.users++;
    try {
      return await work(await member.opening);
    } finally {
      if (--member.users === 0 && this.#members.get(key) === member)
        member.cancelIdleEnd = this.#clock.after(SESSION_IDLE_MS, () => this.#drop(key));
    }
  }

  running(wanted: Wanted): ServerConnection | undefined {
    const connection = this.#members.get(keyOf(wanted))?.connection;
    return connection?.closed ? undefined : connection;
  }

  /** Stops the servers of that name, or all of them, and resolves once they are gone. */
  async stop(name?: string): Promise<void> {
    for (const [key, member] of this.#members)
      if (name === undefined || member.wanted.name === name) this.#drop(key);
    await this.#leaving.settled();
  }

  /** Stops the programs that were started in the folder, or below it. */
  async stopIn(folder: string): Promise<void> {
    for (const [key, { wanted }] of this.#members)
      if (wanted.server.type === 'stdio' && isWithin(folder, wanted.folder)) this.#drop(key);
    await this.#leaving.settled();
  }

  #start(key: string, wanted: Wanted): Member {
    const cancel = new AbortController();
    const cancelTimeout = this.#clock.after(START_SECONDS * 1000, () =>
      cancel.abort(new ClewError('unavailable', `It did not answer within ${START_SECONDS} s.`)),
    );
    const open = async () => {
      try {
        const connection = await this.#open(wanted, cancel.signal);
        return (member.connection = connection);
      } catch (error) {
        if (this.#members.get(key) === member) this.#members.delete(key);
        throw error;
      } finally {
        cancelTimeout();
      }
    };
    const member: Member = { wanted, opening: open(), cancel, users: 0 };
    this.#members.set(key, member);
    return member;
  }

  #drop(key: string): void {
    const member = this.#members.get(key);
    if (!member) return;
    this.#members.delete(key);
    member.cancelIdleEnd?.();
    member.cancel.abort(new ClewError('unavailable', 'It was stopped.'));
    // One that failed to open has told its users why, and has nothing to close.
    this.#leaving.track(member.opening.then((connection) => connection.close())).catch(() => undefined);
  }
}
