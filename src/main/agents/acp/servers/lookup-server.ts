// Clew's look-up tools, as an MCP server for an external agent. Every agent takes a server that is a program, so it is
// given a relay to a socket of its own. That reaches the tools of its thread's running turn, and nothing else.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type * as acp from '@agentclientprotocol/sdk';
import { Pending } from '../../../../shared/pending.ts';
import type { Session } from '../../../store/sessions/session.ts';
import { LOOKUP_SERVER } from '../../../../shared/lookup-tools.ts';
import type { LookupTurn } from './serve-lookups.ts';

const RELAY = `const socket = require('node:net').connect(process.env.CLEW_LOOKUP_SOCKET);
process.stdin.pipe(socket).pipe(process.stdout);
socket.on('close', () => process.exit());`;

type Answering = Disposable & { entry: acp.McpServer };

class LookupServer {
  /** The latest turn, whose tools are listed. They answer only while it runs. */
  #turn: LookupTurn;
  #running = false;
  readonly #folder: string;
  readonly #address: string;
  readonly #sockets = new Set<Socket>();
  readonly #server = createServer((socket) => void this.#serve(socket));

  static async open(turn: LookupTurn): Promise<LookupServer> {
    // Only this user can enter the folder.
    const lookups = new LookupServer(turn, await mkdtemp(join(tmpdir(), 'clew-')));
    try {
      await once(lookups.#server.listen(lookups.#address), 'listening');
      return lookups;
    } catch (error) {
      await lookups.close();
      throw error;
    }
  }

  private constructor(turn: LookupTurn, folder: string) {
    this.#turn = turn;
    this.#folder = folder;
    this.#address =
      process.platform === 'win32'
        ? `\\\\.\\pipe\\clew-${randomBytes(16).toString('hex')}`
        : join(folder, 's');
  }

  get #entry(): acp.McpServer {
    const env = [
      { name: 'ELECTRON_RUN_AS_NODE', value: '1' },
      { name: 'CLEW_LOOKUP_SOCKET', value: this.#address },
    ];
    return { name: LOOKUP_SERVER, command: process.execPath, args: ['-e', RELAY], env };
  }

  answerFor(turn: LookupTurn): Answering {
    this.#turn = turn;
    this.#running = true;
    return { entry: this.#entry, [Symbol.dispose]: () => void (this.#running = false) };
  }

  async close(): Promise<void> {
    for (const socket of this.#sockets) socket.destroy();
    await new Promise((closed) => this.#server.close(closed));
    await rm(this.#folder, { recursive: true, force: true });
  }

  async #serve(socket: Socket): Promise<void> {
    this.#sockets.add(socket);
    socket.on('error', () => socket.destroy()).on('close', () => this.#sockets.delete(socket));
    const { serveLookups } = await import('./serve-lookups.ts');
    serveLookups(socket, this.#turn.tools, () => (this.#running ? this.#turn : undefined));
  }
}

/** One for each session, as the agent's process lasts that long. */
export class LookupServers {
  readonly #open = new Map<Session, LookupServer>();
  readonly #closing = new Pending();

  /** Until the result is disposed of. */
  async answer(session: Session, turn: LookupTurn): Promise<Answering> {
    let server = this.#open.get(session);
    if (!server) {
      this.#open.set(session, (server = await LookupServer.open(turn)));
      session.ended.addEventListener('abort', () => this.#close(session));
    }
    return server.answerFor(turn);
  }

  async close(): Promise<void> {
    for (const session of this.#open.keys()) this.#close(session);
    await this.#closing.settled();
  }

  #close(session: Session): void {
    const closing = this.#open.get(session)?.close();
    this.#open.delete(session);
    // All that a failure leaves is an empty temporary folder.
    if (closing) this.#closing.track(closing).catch(() => undefined);
  }
}
