// A thread's sandbox while it is up: its network, the views that its commands are in, and the ports between.
import type { Clock } from '../../../shared/clock.ts';
import { Serial } from '../../disk/serial.ts';
import type { Confined, ConfinementHooks, Invocation } from '../processes/confinement.ts';
import { sandboxEnvironment } from './environment.ts';
import type { Holder } from './holder.ts';
import { Hosts, type Ask } from './network/hosts.ts';
import type { Layout } from './layout/layout.ts';
import { Network, portOf } from './network/network.ts';
import { Ports } from './network/ports.ts';
import { Proxy, type Upstream } from './network/proxy.ts';
import type { SystemTools } from './system-tools.ts';
import { inView, startView } from './view.ts';

const LOOK_FOR_SERVERS_MS = 1000;

export interface EnclosureParts {
  tools: SystemTools;
  clock: Clock;
  upstream: Upstream;
  /** The machine's ports that lead into any thread's sandbox. */
  forwarded: Set<number>;
  /** The thread's own. */
  folder: string;
}

export interface Enclosed extends Omit<Confined, 'explain'> {
  /** The hosts that it is waiting for an answer about. */
  waiting: ReadonlySet<string>;
}

interface Command {
  view: Holder;
  hosts: Hosts;
  hooks: ConfinementHooks;
}

export class Enclosure {
  readonly #parts: EnclosureParts;
  readonly #network: Network;
  readonly #ports: Ports;
  readonly #commands = new Set<Command>();
  readonly #views = new Set<Holder>();
  readonly #entering = new Serial();
  #current: { key: string; view: Holder } | undefined;
  /** That of the newest command, so that an older program is asked about in the turn that is running. */
  #ask: Ask | undefined;
  #stopLooking: (() => void) | undefined;

  /** `caches` is the table of the thread's caches. */
  static async start(parts: EnclosureParts, caches: string): Promise<Enclosure> {
    return new Enclosure(parts, await Network.start(parts.tools, caches, parts.clock));
  }

  private constructor(parts: EnclosureParts, network: Network) {
    this.#parts = parts;
    this.#network = network;
    // A stand-in cannot tell who connected, and takes it to be the newest command.
    const mayReach = async (port: number) =>
      (await [...this.#commands].at(-1)?.hosts.refusalOf('localhost', port)) === null;
    this.#ports = new Ports({ network, forwarded: parts.forwarded, mayReach });
  }

  get isAlive(): boolean {
    return this.#network.holder.isAlive;
  }

  /** Lets commands ask for the servers that the machine has now. */
  findServers(): Promise<void> {
    return this.#ports.updateStandIns();
  }

  enclose(invocation: Invocation, layout: Layout, hooks: ConfinementHooks, ask: Ask): Promise<Enclosed> {
    return this.#entering.run(async () => {
      const view = await this.#viewOf(layout);
      this.#ask = ask;
      const hosts = new Hosts(
        (...question) => this.#pausing((this.#ask ?? ask)(...question)),
        hooks.onNotice,
      );
      // Each command has a proxy of its own, so it is known whose connection was refused.
      const proxy = new Proxy(hosts, this.#parts.upstream);
      const listener = await this.#network.listen({ host: '127.0.0.1', port: 0 }, (socket) =>
        proxy.accept(socket),
      );
      const command = { view, hosts, hooks };
      this.#commands.add(command);
      this.#keepLooking();
      const env = sandboxEnvironment(invocation.env, portOf(listener));
      return {
        ...inView(this.#parts.tools, view, { ...invocation, env }),
        waiting: hosts.waiting,
        hostPort: (port) => this.#ports.hostPort(port),
        release: () => {
          this.#commands.delete(command);
          for (const part of [hosts, listener, proxy]) part.close();
          void this.#entering.run(() => this.#closeOldViews());
          void this.#ports.dropEnded();
        },
      };
    });
  }

  /** Ends every program in it. */
  close(): Promise<void> {
    this.#stopLooking?.();
    return this.#entering.run(async () => {
      this.#commands.clear();
      await Promise.all([this.#ports.close(), ...[...this.#views].map((view) => view.close())]);
      await this.#network.close();
    });
  }

  async #viewOf(layout: Layout): Promise<Holder> {
    const key = JSON.stringify(layout);
    if (this.#current?.key === key && this.#current.view.isAlive) return this.#current.view;
    const view = await startView({ ...this.#parts, outer: this.#network.holder }, layout);
    this.#views.add(view);
    this.#current = { key, view };
    return view;
  }

  async #closeOldViews(): Promise<void> {
    const used = new Set([this.#current?.view, ...[...this.#commands].map(({ view }) => view)]);
    const unused = [...this.#views.difference(used)];
    for (const view of unused) this.#views.delete(view);
    await Promise.all(unused.map((view) => view.close()));
  }

  /** One command may be waiting for another, such as a test for its server, so the time of none runs. */
  #pausing<Answer>(answer: Promise<Answer>): Promise<Answer> {
    for (const { hooks } of this.#commands) hooks.onQuestion(answer);
    return answer;
  }

  /** Nothing announces that a program has begun to listen. The look after the last command ends its forwards. */
  #keepLooking(): void {
    this.#stopLooking ??= this.#parts.clock.after(LOOK_FOR_SERVERS_MS, () => {
      this.#stopLooking = undefined;
      // If it fails, the next look tries again.
      this.#ports.updateForwards().catch(() => undefined);
      if (this.#commands.size > 0) this.#keepLooking();
    });
  }
}
