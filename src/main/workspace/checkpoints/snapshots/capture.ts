// Stores the files that a walk found, reading only those that may have changed.
import type { Stats } from 'node:fs';
import { MIB } from '../../../../shared/limits.ts';
import { lstatAt, nameOf, type Path, stampOf } from '../../git/paths.ts';
import { asInput, firstLine } from '../../git/run-git.ts';
import type { Tracked } from '../../git/user-repository.ts';
import { isTooLargeUntracked } from './budget.ts';
import { FileTree } from './file-tree.ts';
import { type SkipReason, type Tables, traceOf } from './manifest.ts';
import { modeOf, treeModeOf, unusualMode } from './modes.ts';
import { type ObjectBatch, syncObjectFolders } from './object-batch.ts';
import type { ScanCache } from './scan-cache.ts';
import { canRead, contentOf } from './store-files.ts';
import type { CheckpointStore } from './store.ts';

/** Git compares file times in whole seconds, and FAT keeps only every other one. */
const BLIND_MS = 2000;
/** Beyond this, git stores the files: it is quicker in bulk, and does not hold up the event loop. */
const IN_PROCESS = { files: 256, bytes: 2 * MIB };

interface Observation {
  stats: Stats;
  stamp: string | null;
  /** Whether git could miss its next change. */
  recent: boolean;
}

export interface CaptureRequest {
  /** Where the walk started. Files of the last tree that lie there and were not found are gone. */
  starts: Path[];
  found: Path[];
  tracked: Tracked;
  /** Whether a file of the last tree may have changed. Those in the cache's `stamps` are checked anyway. */
  isSuspect: (path: Path) => boolean;
}

export class Capture {
  readonly #root: string;
  readonly #store: CheckpointStore;
  readonly #cache: ScanCache;
  readonly #changed = new Map<Path, Observation>();
  #removed: Path[] = [];
  /** Unchanged files that only the cache's `stamps` vouch for, and that the index could take over. */
  #settled = 0;

  constructor(root: string, store: CheckpointStore, cache: ScanCache) {
    this.#root = root;
    this.#store = store;
    this.#cache = cache;
  }

  /** Brings the cache's tree up to date. Its new objects may still be in the batch. */
  async run(request: CaptureRequest, batch: ObjectBatch): Promise<Pick<Tables, 'modes' | 'skipped'>> {
    const tables = this.#examine(request);
    const bytes = this.#changed.values().reduce((sum, { stats }) => sum + stats.size, 0);
    for (const { stats } of this.#changed.values())
      this.#cache.latestChange = Math.max(this.#cache.latestChange, stats.ctimeMs);
    const { stamps, files: held } = this.#cache;
    const removedEarlier =
      this.#removed.length > 0 ? [...stamps.keys()].filter((path) => !held.get(path)) : [];
    const files = this.#changed.size + this.#removed.length + this.#settled + removedEarlier.length;
    if (!this.#cache.hasIndex || files > IN_PROCESS.files || bytes > IN_PROCESS.bytes)
      await this.#storeWithGit();
    else this.#storeInProcess(batch);
    return tables;
  }

  #examine({ starts, found, tracked, isSuspect }: CaptureRequest): Pick<Tables, 'modes' | 'skipped'> {
    const { files, stamps, modes: lastModes } = this.#cache;
    const usual = this.#store.describe().usual_mode;
    const modes: Tables['modes'] = new Map();
    const skipped: Tables['skipped'] = new Map();
    const dropped = new Set<Path>();
    let stillHeld = 0;
    for (const path of found) {
      const held = files.get(path) !== undefined;
      let mode = lastModes.get(path);
      if (!held || stamps.has(path) || isSuspect(path)) {
        const seen = this.#observe(path);
        const unchanged = held && seen?.stamp != null && seen.stamp === stamps.get(path);
        const reason = seen && !unchanged && this.#whyNot(path, seen.stats, tracked.files.has(path));
        if (!seen || reason) {
          if (seen && reason) skipped.set(path, { ...traceOf(seen.stats), reason });
          dropped.add(path);
          continue;
        }
        if (!unchanged) this.#changed.set(path, seen);
        else if (!seen.recent) this.#settled++;
        mode = unusualMode(usual, modeOf(seen.stats));
      }
      if (mode !== undefined) modes.set(path, mode);
      if (held) stillHeld++;
    }
    const before = starts.flatMap((start) => files.filesAt(start));
    if (stillHeld < before.length) {
      const present = new Set(found);
      this.#removed = before.filter((path) => !present.has(path) || dropped.has(path));
    }
    return { modes, skipped };
  }

  #observe(path: Path): Observation | undefined {
    const now = Date.now();
    const stats = lstatAt(this.#root, path);
    return stats && { stats, stamp: stampOf(stats, now), recent: now - stats.ctimeMs < BLIND_MS };
  }

  #whyNot(path: Path, stats: Stats, tracked: boolean): SkipReason | undefined {
    if (stats.isSymbolicLink()) return /^\.gitmodules$/i.test(nameOf(path)) ? 'special' : undefined;
    if (!stats.isFile()) return 'special';
    if (!tracked && isTooLargeUntracked(stats.size)) return 'too_large';
    return canRead(this.#root, path) ? undefined : 'unreadable';
  }

  #storeInProcess(batch: ObjectBatch): void {
    const { files, stamps } = this.#cache;
    for (const path of this.#removed) {
      files.delete(path);
      stamps.set(path, null);
    }
    for (const [path, { stats, stamp }] of this.#changed) {
      const id = batch.add('blob', contentOf(this.#root, path, stats), files.get(path)?.id);
      files.set(path, { id, mode: treeModeOf(modeOf(stats)) });
      stamps.set(path, stamp);
    }
  }

  /** Also lets the index catch up with all that was stored in process. */
  async #storeWithGit(): Promise<void> {
    const cache = this.#cache;
    const outdated = new Set([...cache.stamps.keys(), ...this.#removed]);
    const added = new Map(this.#changed);
    for (const path of outdated.difference(new Set(this.#removed))) {
      const seen = added.get(path) ?? (cache.files.get(path) && this.#observe(path));
      if (seen) added.set(path, seen);
    }
    for (const path of added.keys()) if (cache.files.get(path)) outdated.add(path);

    const git = this.#store.gitOn(this.#root);
    const update = (flags: string[], paths: Iterable<Path>) =>
      git(['update-index', ...flags, '-z', '--stdin'], { input: asInput([...paths].sort()) });
    // Removal comes first: it also makes git read a file whose times it would have trusted.
    if (outdated.size > 0) await update(['--force-remove'], outdated);
    await update(['--add', '--remove', '--replace'], added.keys());
    const tree = firstLine(await git(['write-tree']));
    await syncObjectFolders(this.#store);

    if (tree !== cache.files.id) cache.files = await FileTree.read(this.#store, tree);
    cache.hasIndex = true;
    cache.stamps = new Map(
      [...added].flatMap(([path, { recent, stamp }]) => (recent ? [[path, stamp]] : [])),
    );
  }
}
