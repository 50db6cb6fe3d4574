// Joins the sandbox's localhost to the machine's. A server in the sandbox is forwarded, so that the user can open it.
// A server on the machine has a stand-in in the sandbox, which asks before it lets a connection through.
import { once } from 'node:events';
import { connect, createServer, type Server, type Socket } from 'node:net';
import { Serial } from '../../../disk/serial.ts';
import { listeningSockets } from '../../processes/listening-sockets.ts';
import { portOf, type Address, type Network } from './network.ts';

/** By a socket's address, as a little-endian kernel writes it: the loopback addresses at which it is reached. */
const REACHED_AT: Record<string, string[] | undefined> = {
  '00000000': ['127.0.0.1'],
  '0100007F': ['127.0.0.1'],
  '0000000000000000FFFF00000100007F': ['127.0.0.1'],
  '00000000000000000000000000000000': ['127.0.0.1', '::1'],
  '00000000000000000000000001000000': ['::1'],
};

const serversSeenBy = async (pid: number): Promise<Address[]> =>
  (await listeningSockets(pid)).flatMap(({ address, port }) =>
    (REACHED_AT[address] ?? []).map((host) => ({ host, port })),
  );

const keyOf = ({ host, port }: Address) => `${host} ${port}`;

export interface PortsParts {
  network: Network;
  /** The machine's ports that lead into any thread's sandbox. */
  forwarded: Set<number>;
  mayReach: (port: number) => Promise<boolean>;
}

export class Ports {
  readonly #parts: PortsParts;
  readonly #updates = new Serial();
  readonly #standIns = new Map<string, Server>();
  readonly #forwards = new Map<number, { key: string; server: Server; hostPort: number }>();
  readonly #sockets = new Set<Socket>();
  #closed = false;

  constructor(parts: PortsParts) {
    this.#parts = parts;
  }

  updateStandIns(): Promise<void> {
    const { network, forwarded, mayReach } = this.#parts;
    return this.#update(async () => {
      const servers = (await serversSeenBy(process.pid)).filter(({ port }) => !forwarded.has(port));
      const wanted = new Map(servers.map((address) => [keyOf(address), address]));
      for (const [key, server] of this.#standIns)
        if (!wanted.has(key) && this.#standIns.delete(key)) server.close();
      for (const [key, address] of wanted) {
        if (this.#standIns.has(key)) continue;
        const open = async () => ((await mayReach(address.port)) ? connect(address) : undefined);
        // A program in the sandbox may have the port already, and then keeps it.
        const server = await network
          .listen(address, (socket) => void this.#join(socket, open))
          .catch(() => undefined);
        if (server) this.#standIns.set(key, server);
      }
    });
  }

  updateForwards(): Promise<void> {
    const { network } = this.#parts;
    return this.#update(async () => {
      // One of Clew's own may open or close while they are being read.
      const own = [...network.listeners.values()];
      const seen = await serversSeenBy(network.holder.pid);
      const ownKeys = new Set([...own, ...network.listeners.values()].map(keyOf));
      const servers = seen.filter((address) => !ownKeys.has(keyOf(address)));
      for (const [port, { key }] of this.#forwards)
        if (!servers.some((each) => keyOf(each) === key)) this.#stopForwarding(port);
      for (const address of servers) if (!this.#forwards.has(address.port)) await this.#forward(address);
    });
  }

  /** Frees the machine's port as soon as the server that it led to has gone. */
  async dropEnded(): Promise<void> {
    // If it fails, the next look tries again.
    if (this.#forwards.size > 0) await this.updateForwards().catch(() => undefined);
  }

  async hostPort(port: number): Promise<number | undefined> {
    if (!this.#forwards.has(port)) await this.updateForwards();
    return this.#forwards.get(port)?.hostPort;
  }

  close(): Promise<void> {
    this.#closed = true;
    return this.#updates.run(() => {
      for (const port of this.#forwards.keys()) this.#stopForwarding(port);
      for (const socket of this.#sockets) socket.destroy();
    });
  }

  #update(work: () => Promise<void>): Promise<void> {
    return this.#updates.run(() => (this.#closed ? undefined : work()));
  }

  /** To the same port if that is free, so that the address which the server printed is right. */
  async #forward(address: Address): Promise<void> {
    const { network, forwarded } = this.#parts;
    const server = createServer((socket) => void this.#join(socket, () => network.connect(address)));
    const listen = (port: number) => once(server.listen(port, '127.0.0.1'), 'listening');
    // A browser would go to the machine's server at ::1 first.
    const isTaken = this.#standIns.has(keyOf({ ...address, host: '::1' }));
    await listen(isTaken ? 0 : address.port).catch(() => listen(0));
    forwarded.add(portOf(server));
    this.#forwards.set(address.port, { key: keyOf(address), server, hostPort: portOf(server) });
  }

  #stopForwarding(port: number): void {
    const forward = this.#forwards.get(port);
    if (!forward) return;
    forward.server.close();
    this.#parts.forwarded.delete(forward.hostPort);
    this.#forwards.delete(port);
  }

  async #join(near: Socket, open: () => Promise<Socket | undefined>): Promise<void> {
    this.#hold(near);
    const far = await open().catch(() => undefined);
    if (far) this.#hold(far);
    if (!far || near.destroyed) {
      for (const socket of [near, far]) socket?.destroy();
      return;
    }
    near.pipe(far).pipe(near);
    near.once('error', () => far.destroy());
    far.once('error', () => near.destroy());
  }

  #hold(socket: Socket): void {
    this.#sockets.add(socket);
    // Either end may go on listening after it has finished sending.
    socket.allowHalfOpen = true;
    socket
      .setNoDelay()
      .on('error', () => undefined)
      .once('close', () => this.#sockets.delete(socket));
  }
}
