// Takes a scan: of the whole project, or only of the paths where a watcher saw changes since the last one.
import { failedWith } from '../../../../shared/errors.ts';
import { errnoOf } from '../../../disk/fs-errors.ts';
import { covers, lstatAt, nameOf, parentOf, type Path, topmost } from '../../git/paths.ts';
import { records } from '../../git/run-git.ts';
import type { RepositoryState, Tracked } from '../../git/user-repository.ts';
import { allSettledOrThrow } from '../../../../shared/all-settled.ts';
import { Capture } from './capture.ts';
import type { FileTree } from './file-tree.ts';
import { IgnoreRules, RULES_FILE } from './ignore-rules.ts';
import { IgnoredLister } from './ignored-contents.ts';
import { emptyManifest, type Manifest, type Scan } from './manifest.ts';
import { ObjectBatch } from './object-batch.ts';
import { linkPacks } from './packs.ts';
import { discardIndex, ScanCache } from './scan-cache.ts';
import { SnapshotWriter } from './snapshot.ts';
import type { CheckpointStore } from './store.ts';
import { mergeTables, tablesOf } from './tables.ts';
import { type Listings, type Scope, Walk } from './walk.ts';
import { Watcher } from '../../watcher.ts';

const ATTEMPTS = 3;

export interface ScanRequest extends Scope {
  readRepository: () => Promise<RepositoryState | undefined>;
  /** Look at every file, whatever the watcher says. */
  full: boolean;
  /** Store the scan as a snapshot, and watch for the next one. */
  store: boolean;
}

export interface ScanResult {
  scan: Scan;
  /** Of the last snapshot that was stored. */
  commit: string | null;
}

/** What decides which files a scan holds, besides the files themselves. */
interface Conditions {
  repository: RepositoryState | undefined;
  tracked: Tracked;
  /** Equal for two scans if the ignore rules outside the project and the scope are. Null if that is unsure. */
  stamp: string | null;
}

/** A scan that the next one can build on. */
interface Base extends Conditions {
  scan: Scan;
  rules: IgnoreRules;
  lister: IgnoredLister;
}

export class Scanner {
  readonly #root: string;
  readonly #store: CheckpointStore;
  readonly #watcher: Watcher;
  readonly #listings: Listings = new Map();
  #writer = new SnapshotWriter();
  #cache: ScanCache | undefined;
  #last: Base | undefined;

  constructor(root: string, store: CheckpointStore) {
    this.#root = root;
    this.#store = store;
    this.#watcher = new Watcher(root, 1 / 2);
  }

  /** Undefined if the project is too large to start on. */
  async scan(request: ScanRequest): Promise<ScanResult | undefined> {
    // A file that changes while it is read fails one attempt; a damaged index fails until it is rebuilt.
    for (let attempt = 1; ; attempt++) {
      try {
        if (attempt === ATTEMPTS) discardIndex(this.#store);
        return await this.#attempt(request);
      } catch (error) {
        this.close();
        if (attempt === ATTEMPTS || !(failedWith(error, 'command_failed') || errnoOf(error))) throw error;
      }
    }
  }

  /** Undefined if the last scan failed. */
  get last(): { manifest: Manifest; files: FileTree } | undefined {
    return this.#last && this.#cache && { manifest: this.#last.scan.manifest, files: this.#cache.files };
  }

  /** The files of the last scan, unless the store may have dropped some of them since. */
  get stored(): FileTree | undefined {
    return this.#last && this.#cache?.isCurrent() ? this.#cache.files : undefined;
  }

  get latestChange(): number {
    return this.#cache?.latestChange ?? Infinity;
  }

  /** Stops watching, and forgets all that is not on disk. */
  close(): void {
    this.#watcher.close();
    this.#listings.clear();
    this.#cache = this.#last = undefined;
  }

  async #attempt(request: ScanRequest): Promise<ScanResult | undefined> {
    const [cache, repository, events] = await allSettledOrThrow([
      this.#currentCache(),
      request.readRepository(),
      this.#watcher.drain(),
    ]);
    const conditions: Conditions = {
      repository,
      tracked: await cache.trackedOr(repository?.tracked),
      stamp: stampOfRules(request, repository),
    };
    const starts = events && !request.full ? this.#startsFor(events, conditions) : undefined;
    if (request.store) await this.#watcher.start();

    const batch = new ObjectBatch(this.#store);
    const base = await this.#survey(request, conditions, cache, batch, starts);
    if (!base) {
      this.close();
      return undefined;
    }
    const commit = request.store ? this.#writer.add(batch, base.scan, 'Snapshot') : undefined;
    // The last snapshot's objects may be in a pack by now, where the batch would not find them.
    if (commit !== cache.commit) {
      if (commit) await this.#store.upgrade();
      await batch.flush();
    }
    cache.commit = commit ?? cache.commit;
    cache.modes = base.scan.manifest.modes;
    cache.save();
    this.#last = base;
    return { scan: base.scan, commit: cache.commit };
  }

  async #currentCache(): Promise<ScanCache> {
    if (this.#cache?.isCurrent()) return this.#cache;
    this.#last = undefined;
    this.#writer = new SnapshotWriter();
    return (this.#cache = await ScanCache.load(this.#store, this.#cache));
  }

  /** Where to look again after these events. Undefined if only a full scan can be trusted. */
  #startsFor(events: Set<Path>, { stamp, tracked }: Conditions): Set<Path> | undefined {
    const last = this.#last;
    if (!last || stamp === null || stamp !== last.stamp || tracked !== last.tracked) return undefined;
    const { folders } = last.scan.manifest;
    const starts = new Set<Path>();
    for (const path of events) {
      const stats = lstatAt(this.#root, path);
      // A write through one hard link raises no event for the others.
      if (stats?.isFile() && stats.nlink > 1) return undefined;
      let start = path;
      while (!folders.has(parentOf(start))) start = parentOf(start);
      if (nameOf(start) === RULES_FILE) return undefined;
      starts.add(start);
    }
    // A folder that was replaced may have brought other rules with it.
    last.rules.forget(starts);
    return new Set(topmost(starts));
  }

  /** Scans at and below `starts`, or everything. The new objects go into the batch. */
  async #survey(
    scope: Scope,
    conditions: Conditions,
    cache: ScanCache,
    batch: ObjectBatch,
    starts: Set<Path> | undefined,
  ): Promise<Base | undefined> {
    const { repository, tracked } = conditions;
    const [root, store, listings, last] = [this.#root, this.#store, this.#listings, this.#last];
    const onEnter = (folder: Path) => this.#watcher.add(folder);
    const { rules, lister } = (starts && last) ?? {
      rules: new IgnoreRules(root, store, repository),
      lister: new IgnoredLister(root, scope.excluded, onEnter),
    };
    if (!cache.hasIndex) {
      discardIndex(store);
      if (repository) linkPacks(store, repository);
    }

    const from = starts ? [...starts] : [''];
    const isNew = !repository && cache.files.id === undefined && tracked.files.size === 0;
    const [touched, found] = await allSettledOrThrow([
      !starts && cache.hasIndex ? this.#touchedFiles(cache) : undefined,
      new Walk({ ...scope, root, tracked, rules, held: cache.files, isNew, listings, onEnter }).from(from),
    ]);
    if (found.excess.has('')) return undefined;
    this.#watcher.remove(found.excess);
    // The trace of an ignored folder changes with its entries.
    for (const path of found.ignored) onEnter(path);
    if (!starts) for (const path of listings.keys()) if (!found.folders.has(path)) listings.delete(path);

    const captured = await new Capture(root, store, cache).run(
      { starts: from, found: found.files, tracked, isSuspect: (path) => touched?.has(path) ?? true },
      batch,
    );
    const tables = mergeTables(
      last?.scan.manifest ?? emptyManifest(),
      tablesOf(root, found, captured),
      starts,
    );
    if (starts) lister.forget(starts);
    const manifest: Manifest = {
      ...emptyManifest(),
      ...tables,
      head: repository?.head ?? '',
      ignoredContents: lister.contentsOf(tables.ignored),
    };
    const stillSpared = starts && last ? last.scan.spared.filter((path) => !covers(starts, path)) : [];
    const scan = { tree: cache.files.write(batch), manifest, spared: [...stillSpared, ...found.spared] };
    return { ...conditions, scan, rules, lister };
  }

  /** The files whose times are not those in the index. */
  async #touchedFiles(cache: ScanCache): Promise<Set<Path>> {
    // Watched first, or a change just after git has looked would be seen by neither.
    for (const folder of cache.files.folders()) this.#watcher.add(folder);
    return new Set(records(await this.#store.gitOn(this.#root)(['diff-files', '-z', '--name-only'])));
  }
}

function stampOfRules(
  { forced, spared, excluded }: Scope,
  repository: RepositoryState | undefined,
): string | null {
  if (forced.size > 0 || repository?.rulesStamp === null) return null;
  return JSON.stringify([repository?.rulesStamp, [...spared].sort(), [...excluded]]);
}
