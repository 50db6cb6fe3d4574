// The MCP servers that are running. Threads of one project share each, and it stops once none has used it for a while.
import { ClewError } from '../../../shared/errors.ts';
import { SESSION_IDLE_MS } from '../../../shared/limits.ts';
import type { McpServer } from '../../store/settings/mcp-settings.ts';
import type { CommandHost } from '../../workspace/processes/run-command.ts';
import type { ServerConnection } from './server-connection.ts';

const START_SECONDS = 60;

interface Member {
  name: string;
  opening: Promise<ServerConnection>;
  connection?: ServerConnection;
  cancel: AbortController;
  users: number;
  cancelIdleEnd?: () => void;
}

export class ServerPool {
  readonly #host: CommandHost;
  readonly #members = new Map<string, Member>();
  readonly #leaving = new Set<Promise<unknown>>();

  constructor(host: CommandHost) {
    this.#host = host;
  }

  /** Starts the server unless it is running, and keeps it for at least as long as `work` takes. */
  async use<T>(
    name: string,
    server: McpServer,
    folder: string,
    work: (connection: ServerConnection) => T | Promise<T>,
  ): Promise<T> {
    const key = JSON.stringify([name, server, server.type === 'stdio' && folder]);
    if (this.#members.get(key)?.connection?.closed) this.#drop(key);
    const member = this.#members.get(key) ?? this.#start(key, name, server, folder);
    member.cancelIdleEnd?.();
    member.users++;
    try {
      return await work(await member.opening);
    } finally {
      if (--member.users === 0 && this.#members.get(key) === member)
        member.cancelIdleEnd = this.#host.clock.after(SESSION_IDLE_MS, () => this.#drop(key));
    }
  }

  /** Stops the servers of that name, or all of them, and resolves once they are gone. */
  async stop(name?: string): Promise<void> {
    for (const [key, member] of this.#members)
      if (name === undefined || member.name === name) this.#drop(key);
    await Promise.all(this.#leaving);
  }

  #start(key: string, name: string, server: McpServer, folder: string): Member {
    const cancel = new AbortController();
    const cancelTimeout = this.#host.clock.after(START_SECONDS * 1000, () =>
      cancel.abort(new ClewError('unavailable', `It did not answer within ${START_SECONDS} s.`)),
    );
    const open = async () => {
      try {
        const connection = new (await import('./server-connection.ts')).ServerConnection(server);
        await connection.open(this.#host, folder, cancel.signal);
        return (member.connection = connection);
      } catch (error) {
        if (this.#members.get(key) === member) this.#members.delete(key);
        throw error;
      } finally {
        cancelTimeout();
      }
    };
    const member: Member = { name, opening: open(), cancel, users: 0 };
    this.#members.set(key, member);
    return member;
  }

  #drop(key: string): void {
    const member = this.#members.get(key);
    if (!member) return;
    this.#members.delete(key);
    member.cancelIdleEnd?.();
    member.cancel.abort(new ClewError('unavailable', 'It was stopped.'));
    const leaving: Promise<unknown> = member.opening
      .then((connection) => connection.close())
      .catch(() => undefined)
      .then(() => this.#leaving.delete(leaving));
    this.#leaving.add(leaving);
  }
}
