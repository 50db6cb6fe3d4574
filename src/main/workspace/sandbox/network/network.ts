// A thread's own network, which has only a loopback. A small program in it opens sockets and hands them to Clew.
import { Server, Socket } from 'node:net';
import { z } from 'zod';
import type { Clock } from '../../../../shared/clock.ts';
import { ClewError } from '../../../../shared/errors.ts';
import { Holder, REPORT_PID } from '../holder.ts';
import type { SystemTools } from '../system-tools.ts';

const RELAY = `
const net = require('node:net');
process.on('message', ({ id, verb, address }) => {
  const handle = verb === 'listen' ? net.createServer().listen(address) : net.connect(address).pause();
  handle.once('error', (error) => process.send({ id, error: error.message }));
  handle.once('listening', () => process.send({ id }, handle, () => handle.close()));
  handle.once('connect', () => process.send({ id }, handle));
});
process.stdin.resume().on('end', () => process.exit());
console.log('ready');`;

/** A cache that cannot be laid over the user's own starts empty, so a failure to mount one is no failure. */
const START = '"$0" --all --no-mtab --fstab "$1" 2>/dev/null; shift; exec "$@"';

const Reply = z.object({ id: z.int(), error: z.string().optional() });

export interface Address {
  host: string;
  port: number;
}

export const portOf = (server: Server): number => z.object({ port: z.int() }).parse(server.address()).port;

export class Network {
  readonly holder: Holder;
  /** Where in it Clew itself listens. */
  readonly listeners = new Map<Server, Address>();
  readonly #waiting = new Map<number, (outcome: unknown) => void>();
  #lastId = 0;

  /** `caches` is a table of mounts that last as long as the network does. */
  static async start(tools: SystemTools, caches: string, clock: Clock): Promise<Network> {
    const args = [
      ...['--unshare-user', '--uid', '0', '--gid', '0', '--cap-add', 'ALL', '--unshare-net'],
      ...['--dev-bind', '/', '/', ...REPORT_PID],
      ...['/bin/sh', '-c', START, tools.mount, caches, process.execPath, '-e', RELAY],
    ];
    const env = { ELECTRON_RUN_AS_NODE: '1' };
    return new Network(await Holder.start({ program: tools.bwrap, args, cwd: '/', env }, clock, 'ipc'));
  }

  private constructor(holder: Holder) {
    this.holder = holder;
    holder.program.on('message', (message, handle) => {
      const { id, error } = Reply.parse(message);
      this.#waiting.get(id)?.(error ?? handle);
    });
    holder.program.once('exit', () => {
      for (const settle of this.#waiting.values()) settle("The sandbox's network has ended.");
    });
  }

  async listen(address: Address, onConnection: (socket: Socket) => void): Promise<Server> {
    const server = await this.#open('listen', address, Server);
    this.listeners.set(server, { ...address, port: portOf(server) });
    return server.on('connection', onConnection).once('close', () => this.listeners.delete(server));
  }

  connect(address: Address): Promise<Socket> {
    return this.#open('connect', address, Socket);
  }

  async close(): Promise<void> {
    for (const server of this.listeners.keys()) server.close();
    await this.holder.close();
  }

  async #open<Handle>(verb: string, address: Address, kind: new () => Handle): Promise<Handle> {
    const id = ++this.#lastId;
    const outcome = await new Promise((settle) => {
      this.#waiting.set(id, settle);
      this.holder.program.send({ id, verb, address }, (error) => error && settle(error.message));
    });
    this.#waiting.delete(id);
    if (outcome instanceof kind) return outcome;
    throw new ClewError('unavailable', String(outcome));
  }
}
