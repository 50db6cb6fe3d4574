// Brings the store's index up to date with the worktree, and so takes a snapshot.
import { randomUUID } from 'node:crypto';
import { closeSync, openSync, rmSync, type Stats, writeFileSync } from 'node:fs';
import { z } from 'zod';
import { failedWith } from '../../../../shared/errors.ts';
import { MIB } from '../../../../shared/limits.ts';
import { listFolder, PRIVATE_FILE } from '../../../disk/folders.ts';
import { readDerivedJson } from '../../../disk/json-file.ts';
import { asInput, firstLine, type Git, records } from '../../git/run-git.ts';
import { impliedMode } from './modes.ts';
import { linkPacks } from './packs.ts';
import { identityOf, locate, lstatAt, nameOf, type Path, permissionsOf, stampOf } from '../../git/paths.ts';
import {
  byPath,
  type Manifest,
  type SkipReason,
  type Snapshot,
  stringifyWithMaps,
  type Trace,
} from './snapshot.ts';
import type { CheckpointStore } from './store.ts';
import { allSettledOrThrow } from './all-settled.ts';
import type { UserRepository } from '../../git/user-repository.ts';
import { type Found, type Scope, tooMuchUntracked, Walker } from './walk.ts';

export const UNTRACKED_FILE_MIB = 50;
const UNTRACKED_TOTAL_GIB = 8;
/** Git compares file times in whole seconds, and FAT keeps only every other one. */
const BLIND_MS = 2000;
const STATE_FILE = 'scan.json';

/** What the last scan knew beyond the index. Both are a cache. */
const State = z.object({
  id: z.string(),
  /** Of the index file that this goes with. */
  signature: z.string(),
  tree: z.string(),
  modes: byPath(z.int()),
  /** Stamps of the files so fresh that git could miss their next change. */
  fresh: byPath(z.string().nullable()),
});
type State = z.infer<typeof State>;

export interface Scan extends Snapshot {
  spared: Path[];
}

export const traceOf = (stats: Stats): Trace => ({
  identity: identityOf(stats),
  state: `${stats.size}:${stats.mtimeMs}`,
});

export function discardIndex(store: CheckpointStore): void {
  for (const name of listFolder(store.folder))
    if (name === STATE_FILE || /^(shared)?index/.test(name)) rmSync(store.path(name), { force: true });
}

export class Scanner {
  readonly #worktree: string;
  readonly #store: CheckpointStore;
  readonly #repository: UserRepository;
  readonly #git: Git;
  readonly #walker: Walker;
  /** The index's paths, good until another process scans. */
  #indexed: { id: string; paths: Set<Path> } | undefined;

  constructor(worktree: string, store: CheckpointStore, repository: UserRepository) {
    this.#worktree = worktree;
    this.#store = store;
    this.#repository = repository;
    this.#git = store.gitOn(worktree);
    this.#walker = new Walker(worktree, repository);
  }

  async scan(scope: Scope): Promise<Scan> {
    // A file that changes while git reads it fails one attempt; a damaged index fails until it is rebuilt.
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.#attempt(scope, attempt < 3 ? this.#readState() : undefined);
      } catch (error) {
        if (attempt === 3 || !failedWith(error, 'command_failed')) throw error;
      }
    }
  }

  async #attempt(scope: Scope, last: State | undefined): Promise<Scan> {
    if (!last) {
      discardIndex(this.#store);
      linkPacks(this.#store, await this.#repository.layout());
    }
    const [touched, indexed, head, found] = await allSettledOrThrow([
      last ? this.#git(['diff-files', '-z', '--name-only']).then(records) : [],
      this.#takeIndexed(last),
      this.#repository.head(),
      this.#walker.walk(scope),
    ]);
    const { add, remove, modes, fresh, skipped } = this.#examine(found, indexed, new Set(touched), last);
    // Removal comes first: it also makes git read a file whose times it would have trusted.
    if (remove.length > 0) await this.#updateIndex(['--force-remove'], remove);
    if (add.length > 0) await this.#updateIndex(['--add', '--remove', '--replace'], add);
    const unchanged = last && remove.length + add.length === 0;
    const tree = unchanged ? last.tree : firstLine(await this.#git(['write-tree']));

    for (const path of remove) indexed.delete(path);
    for (const path of add) indexed.add(path);
    const state: State = { id: randomUUID(), signature: this.#signature(), tree, modes, fresh };
    writeFileSync(this.#store.path(STATE_FILE), stringifyWithMaps(state), { mode: PRIVATE_FILE });
    this.#indexed = { id: state.id, paths: indexed };

    for (const [path, stats] of this.#lookAt(found.unreadable))
      skipped.set(path, { ...traceOf(stats), reason: 'unreadable' });
    const manifest: Manifest = {
      version: 1,
      head,
      modes,
      folders: found.folders,
      repositories: new Map(
        this.#lookAt(found.repositories).map(([path, stats]) => [path, identityOf(stats)]),
      ),
      ignored: new Map(this.#lookAt(found.ignored).map(([path, stats]) => [path, traceOf(stats)])),
      skipped,
    };
    return { tree, manifest, spared: found.spared };
  }

  /** Looks at each file that is new or may have changed, and decides what the index must be told. */
  #examine(found: Found, indexed: Set<Path>, touched: Set<Path>, last: State | undefined) {
    const usual = this.#store.describe().usual_mode;
    const modes = new Map(last?.modes);
    const fresh: State['fresh'] = new Map();
    const skipped: Manifest['skipped'] = new Map();
    const add: Path[] = [];
    const remove: Path[] = [];
    let stillIndexed = 0;
    let untrackedBytes = 0;
    for (const path of found.files) {
      const known = indexed.has(path);
      if (known) stillIndexed++;
      const trusted = known && !touched.has(path);
      if (trusted && !last?.fresh.has(path)) continue;

      const lookedAt = Date.now();
      const stats = lstatAt(this.#worktree, path);
      const reason = stats && this.#whyNot(path, stats, found.tracked.has(path));
      modes.delete(path);
      if (!stats || reason) {
        if (stats && reason) skipped.set(path, { ...traceOf(stats), reason });
        if (known) remove.push(path);
        continue;
      }
      const stamp = stampOf(stats, lookedAt);
      if (lookedAt - stats.ctimeMs < BLIND_MS) fresh.set(path, stamp);
      if (stats.isFile() && permissionsOf(stats) !== impliedMode(usual, stats.mode))
        modes.set(path, permissionsOf(stats));
      if (trusted && stamp !== null && stamp === last?.fresh.get(path)) continue;
      if (trusted) remove.push(path);
      add.push(path);
      if (!found.tracked.has(path)) untrackedBytes += stats.size;
    }
    if (untrackedBytes > UNTRACKED_TOTAL_GIB * 1024 * MIB)
      throw tooMuchUntracked(`${UNTRACKED_TOTAL_GIB} GB of files`);
    if (stillIndexed < indexed.size) {
      for (const path of indexed.difference(new Set(found.files))) {
        remove.push(path);
        modes.delete(path);
      }
    }
    return { add, remove, modes, fresh, skipped };
  }

  #whyNot(path: Path, stats: Stats, tracked: boolean): SkipReason | undefined {
    if (stats.isSymbolicLink()) return /^\.gitmodules$/i.test(nameOf(path)) ? 'special' : undefined;
    if (!stats.isFile()) return 'special';
    if (!tracked && stats.size > UNTRACKED_FILE_MIB * MIB) return 'too_large';
    try {
      // On Windows, access() knows nothing of ACLs or of files that another program holds.
      closeSync(openSync(locate(this.#worktree, path), 'r'));
      return undefined;
    } catch {
      return 'unreadable';
    }
  }

  #lookAt(paths: Path[]): [Path, Stats][] {
    return paths.flatMap((path) => {
      const stats = lstatAt(this.#worktree, path);
      return stats ? [[path, stats]] : [];
    });
  }

  async #takeIndexed(last: State | undefined): Promise<Set<Path>> {
    const remembered = this.#indexed;
    this.#indexed = undefined;
    if (!last) return new Set();
    return remembered?.id === last.id
      ? remembered.paths
      : new Set(records(await this.#git(['ls-files', '-z'])));
  }

  async #updateIndex(flags: string[], paths: Path[]): Promise<void> {
    await this.#git(['update-index', ...flags, '-z', '--stdin'], { input: asInput(paths.toSorted()) });
  }

  #signature(): string {
    const stats = lstatAt(this.#store.folder, 'index');
    return stats ? `${stats.ino}:${stats.size}:${stats.mtimeMs}` : '';
  }

  #readState(): State | undefined {
    const state = readDerivedJson(this.#store.path(STATE_FILE), State);
    return state?.signature === this.#signature() ? state : undefined;
  }
}
