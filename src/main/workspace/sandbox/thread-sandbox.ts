// One thread's sandbox: its folder, and the enclosure that is up while commands run and for a while after.
import { join } from 'node:path';
import { isWithin, makeFolder } from '../../disk/folders.ts';
import { realPath } from '../../disk/real-path.ts';
import { toText } from '../git/paths.ts';
import type { ConfinementHooks, Invocation } from '../processes/confinement.ts';
import { Caches } from './layout/caches.ts';
import { Enclosure, type Enclosed, type EnclosureParts } from './enclosure.ts';
import type { Ask } from './network/hosts.ts';
import { arrange, hides, mountAt, type Layout } from './layout/layout.ts';
import { machineLayout, type Machine } from './layout/machine-layout.ts';
import { temporaryFolderIn } from './thread-folder.ts';

/** An idle one holds some 40 MB, and starting again takes a tenth of a second. */
const IDLE_MS = 60_000;

export type ThreadSandboxParts = EnclosureParts & Machine;

export class ThreadSandbox {
  readonly #parts: ThreadSandboxParts;
  readonly #caches: Caches;
  #enclosure: Promise<Enclosure> | undefined;
  #closing: Promise<void> | undefined;
  #users = 0;
  #cancelClose: (() => void) | undefined;

  constructor(parts: ThreadSandboxParts) {
    this.#parts = parts;
    this.#caches = new Caches(join(parts.folder, 'caches'), parts.homes[0], parts.env);
  }

  /** Must come before each command. It reads none of the project, so it can run beside the snapshot. */
  async getReady(): Promise<void> {
    using _use = this.#use();
    await (await this.#running()).findServers();
  }

  async confine(
    invocation: Invocation,
    project: Layout,
    hooks: ConfinementHooks,
    ask: Ask,
  ): Promise<Enclosed & { layout: Layout }> {
    using held = new DisposableStack();
    held.use(this.#use());
    const enclosure = await this.#running();
    const layout = this.#complete(project);
    const enclosed = held.adopt(await enclosure.enclose(invocation, layout, hooks, ask), (each) =>
      each.release(),
    );
    const kept = held.move();
    return { ...enclosed, layout, release: () => kept.dispose() };
  }

  async close(): Promise<void> {
    this.#cancelClose?.();
    const enclosure = this.#enclosure;
    this.#enclosure = undefined;
    if (enclosure)
      this.#closing = enclosure.then(
        (running) => running.close(),
        () => undefined,
      );
    await this.#closing;
  }

  #use(): Disposable {
    this.#users++;
    this.#cancelClose?.();
    return {
      [Symbol.dispose]: () => {
        if (--this.#users > 0 || !this.#enclosure) return;
        this.#cancelClose = this.#parts.clock.after(IDLE_MS, () => void this.close());
      },
    };
  }

  async #running(): Promise<Enclosure> {
    const known = this.#enclosure;
    const enclosure = await known?.catch(() => undefined);
    if (enclosure?.isAlive) return enclosure;
    if (this.#enclosure === known) void this.close();
    return (this.#enclosure ??= this.#start());
  }

  async #start(): Promise<Enclosure> {
    // A cache's layer must not be mounted twice.
    await this.#closing;
    makeFolder(temporaryFolderIn(this.#parts.folder));
    const enclosure = await Enclosure.start(this.#parts, this.#caches.prepare());
    this.#caches.unlock();
    return enclosure;
  }

  #complete(project: Layout): Layout {
    const writable = project.mounts.flatMap(({ kind, path }) => (kind === 'writable' ? path : []));
    const machine = machineLayout(this.#parts, realPath(temporaryFolderIn(this.#parts.folder)), writable);
    const own = this.#parts.ownFolders.map(realPath);
    const wanted = [
      ...machine.mounts,
      ...project.mounts.filter(({ path }) => !own.some((folder) => isWithin(folder, path))),
    ];
    const mounts = arrange(wanted);
    const caches = this.#caches.mounts((path) => mountAt(mounts, path)?.kind === 'emptied');
    // Sockets come and go in /run, and must not count as a change of layout.
    const inSight = machine.guards.filter(({ path }) => !hides(mountAt(mounts, toText(path))));
    return { mounts: arrange([...wanted, ...caches]), guards: [...project.guards, ...inSight] };
  }
}
