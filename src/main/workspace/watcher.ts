// Says where a folder has changed since it was last asked, or that it cannot be sure. Linux only: there the kernel
// queues an event before the call that caused it returns, so all that a finished command did can be read at once.
import { type FSWatcher, statfsSync, watch } from 'node:fs';
import { basename } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { unlessUnreadable } from '../disk/fs-errors.ts';
import { childOf, covers, identityOf, locate, lstatAt, type Path, toPath } from './git/paths.ts';
import { textOf } from './git/user-repository.ts';

const IDLE_MS = 30 * 60_000;

/** File systems that only this kernel writes to, by their `statfs` type. */
const LOCAL = new Set(
  Object.values({
    ext: 0xef53,
    xfs: 0x58465342,
    btrfs: 0x9123683e,
    f2fs: 0xf2f52010,
    zfs: 0x2fc12fc1,
    bcachefs: 0xca451a4e,
    tmpfs: 0x01021994,
    overlay: 0x794c7630,
  }),
);

/** 0 where there is no inotify. */
const limitOn = (name: string) => Number(textOf(`/proc/sys/fs/inotify/${name}`));

/** The event loop reads the kernel's whole queue each time that it polls, and it polls between two immediates. */
async function readQueue(): Promise<void> {
  await setImmediate();
  await setImmediate();
}

export class Watcher {
  /**
   * All watchers of a process share one queue, and Node does not report that it overflowed. It cannot have, if far
   * fewer events have come than it holds.
   */
  static #events = 0;

  readonly #root: string;
  readonly #handles = new Map<Path, FSWatcher>();
  readonly #localDevices = new Set<number>();
  readonly #maxEvents = limitOn('max_queued_events') / 2;
  readonly #maxFolders: number;
  #state: 'stopped' | 'watching' | 'unavailable' = 'stopped';
  #changed = new Set<Path>();
  #eventsWhenDrained = 0;
  #rootWhenStarted = '';
  #idle: NodeJS.Timeout | undefined;

  /** It takes no more than `share` of the watches that the system allows the user's programs. */
  constructor(root: string, share: number) {
    this.#root = root;
    this.#maxFolders = share * limitOn('max_user_watches');
  }

  /** Starts with no folder. Once watching has proved impossible, it is not tried again until `close`. */
  async start(): Promise<void> {
    clearTimeout(this.#idle);
    this.#idle = setTimeout(() => this.close(), IDLE_MS).unref();
    if (this.#state !== 'stopped' || !this.#maxEvents) return;
    await readQueue();
    this.#state = 'watching';
    this.#rootWhenStarted = this.#describeRoot();
    this.#eventsWhenDrained = Watcher.#events;
  }

  /** Must come before the folder is read, or a change in between would be missed. */
  add(folder: Path): void {
    if (this.#state !== 'watching' || this.#handles.has(folder)) return;
    try {
      unlessUnreadable(() => this.#watch(folder));
    } catch {
      // The system has run out of watches, and scans do without.
      this.#stop('unavailable');
    }
  }

  /** Stops watching at and below the paths. */
  remove(paths: Set<Path>): void {
    if (paths.size === 0) return;
    for (const folder of this.#handles.keys()) if (covers(paths, folder)) this.#unwatch(folder);
  }

  /**
   * The paths that have changed, or undefined if some may have been missed. A folder among them may have been
   * replaced, so it is no longer watched, nor is any below it.
   */
  async drain(): Promise<Set<Path> | undefined> {
    if (this.#state === 'watching') await readQueue();
    if (this.#state !== 'watching') return undefined;
    if (
      this.#mayHaveOverflowed() ||
      this.#changed.has('') ||
      this.#describeRoot() !== this.#rootWhenStarted
    ) {
      this.#stop('stopped');
      return undefined;
    }
    const changed = this.#changed;
    this.#changed = new Set();
    this.#eventsWhenDrained = Watcher.#events;
    this.remove(changed.intersection(this.#handles));
    return changed;
  }

  close(): void {
    clearTimeout(this.#idle);
    this.#stop('stopped');
  }

  #watch(folder: Path): void {
    const stats = lstatAt(this.#root, folder);
    if (!stats?.isDirectory()) return;
    const place = locate(this.#root, folder);
    if (!this.#localDevices.has(stats.dev) && LOCAL.has(statfsSync(place).type))
      this.#localDevices.add(stats.dev);
    if (!this.#localDevices.has(stats.dev) || this.#handles.size >= this.#maxFolders)
      return this.#stop('unavailable');
    const handle = watch(place, { persistent: false, encoding: 'latin1' }, (type, name) => {
      Watcher.#events++;
      // An event on a watched folder itself comes under its own name. Only the root has no parent to report it.
      const rootIsGone = folder === '' && type === 'rename' && name === toPath(basename(this.#root));
      if (name === null || rootIsGone) this.#changed.add('');
      else if (!this.#mayHaveOverflowed()) this.#changed.add(childOf(folder, name));
    });
    this.#handles.set(
      folder,
      handle.on('error', () => this.#changed.add('')),
    );
  }

  #unwatch(folder: Path): void {
    this.#handles.get(folder)?.close();
    this.#handles.delete(folder);
    // The kernel queues an event to confirm it.
    Watcher.#events++;
  }

  /** No event tells that a folder above it was moved. */
  #describeRoot(): string {
    const stats = lstatAt(this.#root, '');
    return stats ? `${identityOf(stats)}:${stats.mode}` : '';
  }

  #mayHaveOverflowed(): boolean {
    return Watcher.#events - this.#eventsWhenDrained >= this.#maxEvents;
  }

  #stop(state: 'stopped' | 'unavailable'): void {
    for (const folder of this.#handles.keys()) this.#unwatch(folder);
    this.#changed.clear();
    this.#state = state;
  }
}
