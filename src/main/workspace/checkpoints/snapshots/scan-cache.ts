// What one scan leaves for the next: the last tree, and enough file times to tell what has changed since.
// Git's index has the times of most files. Rewriting it is slow, so it lags, and `stamps` covers the difference.
import { randomUUID } from 'node:crypto';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { z } from 'zod';
import { CommitId } from '../../../../shared/ids.ts';
import { listFolder, PRIVATE_FILE } from '../../../disk/folders.ts';
import { unlessMissing } from '../../../disk/fs-errors.ts';
import { readDerivedJson, writeJson } from '../../../disk/json-file.ts';
import { lstatAt, type Path } from '../../git/paths.ts';
import { ignoreBroken, type Tracked, trackedOf } from '../../git/user-repository.ts';
import { FileTree } from './file-tree.ts';
import { byPath, stringifyWithMaps } from './manifest.ts';
import type { CheckpointStore } from './store.ts';

const STATE_FILE = 'scan.json';
const GENERATION_FILE = 'generation';
const TRACKED_FILE = 'once-tracked.json';
/** A signature that no index has. */
const NO_INDEX = 'none';

const State = z.object({
  /** Of the index file that this goes with. */
  signature: z.string(),
  tree: CommitId,
  modes: byPath(z.int()),
  /** For each path on which the index is behind, or so recent that git could miss its next change. */
  stamps: byPath(z.string().nullable()),
  /** Whether the user's repository said which files are tracked. */
  tracking: z.boolean(),
  /** The last snapshot that was stored. */
  commit: CommitId.nullable(),
});
type State = z.infer<typeof State>;

function signatureOf(store: CheckpointStore): string {
  const stats = lstatAt(store.folder, 'index');
  return stats ? `${stats.ino}:${stats.size}:${stats.mtimeMs}` : '';
}

/** Changes whenever something that a process remembers of the store may have become untrue. */
const versionOf = (store: CheckpointStore): string =>
  `${signatureOf(store)} ${unlessMissing(() => readFileSync(store.path(GENERATION_FILE), 'utf8')) ?? ''}`;

export function discardIndex(store: CheckpointStore): void {
  for (const name of listFolder(store.folder))
    if (/^(shared)?index/.test(name)) rmSync(store.path(name), { force: true });
}

/** Its index is of no use, but its tree tells what was held. */
const Format1State = z
  .object({ tree: CommitId, fresh: z.array(z.unknown()) })
  .transform(({ tree }): State => ({
    signature: NO_INDEX,
    tree,
    modes: new Map(),
    stamps: new Map(),
    tracking: true,
    commit: null,
  }));

const readState = (store: CheckpointStore) => readDerivedJson(store.path(STATE_FILE), State.or(Format1State));

const readOnceTracked = (store: CheckpointStore) =>
  readDerivedJson(store.path(TRACKED_FILE), z.array(z.string()));

export class ScanCache {
  readonly #store: CheckpointStore;
  files = new FileTree();
  modes = new Map<Path, number>();
  stamps = new Map<Path, string | null>();
  /** False if the index must be built anew. */
  hasIndex = false;
  commit: string | null = null;
  /** None of its files had changed later than this when it was stored. */
  latestChange = Date.now();
  #tracking = false;
  #onceTracked: Tracked | undefined;
  #version = '';
  #saved = '';

  private constructor(store: CheckpointStore) {
    this.#store = store;
  }

  /** `old` saves reading its tree again. */
  static async load(store: CheckpointStore, old?: ScanCache): Promise<ScanCache> {
    const cache = new ScanCache(store);
    cache.#version = versionOf(store);
    const state = readState(store);
    if (!state) return cache;
    const files =
      old?.files.id === state.tree ? old.files : await FileTree.read(store, state.tree).catch(ignoreBroken);
    if (!files) return cache;
    cache.files = files;
    cache.modes = state.modes;
    cache.stamps = state.stamps;
    cache.hasIndex = state.signature === signatureOf(store);
    cache.commit = state.commit;
    cache.#tracking = state.tracking;
    cache.#saved = stringifyWithMaps(state);
    return cache;
  }

  /** Scans by other processes do not outdate it, unless they rewrite the index. */
  isCurrent(): boolean {
    return this.#version === versionOf(this.#store);
  }

  /** While the user's repository cannot say what is tracked, all that the last scan before then held is. */
  async trackedOr(tracked: Tracked | undefined): Promise<Tracked> {
    const wasTracking = this.#tracking;
    this.#tracking = tracked !== undefined;
    if (tracked) {
      if (!wasTracking) rmSync(this.#store.path(TRACKED_FILE), { force: true });
      this.#onceTracked = undefined;
      return tracked;
    }
    if (wasTracking) await writeJson(this.#store.path(TRACKED_FILE), this.files.filesAt(''));
    return (this.#onceTracked ??= trackedOf(readOnceTracked(this.#store) ?? []));
  }

  /** All that it names must be on disk by now. The file itself is not synced: a damaged one is rebuilt. */
  save(): void {
    const { modes, stamps, commit } = this;
    const tree = this.files.id;
    if (tree === undefined) return;
    const signature = signatureOf(this.#store);
    const state: State = { signature, tree, modes, stamps, tracking: this.#tracking, commit };
    const text = stringifyWithMaps(state);
    if (text === this.#saved) return;
    writeFileSync(this.#store.path(STATE_FILE), text, { mode: PRIVATE_FILE });
    this.#saved = text;
    this.#version = versionOf(this.#store);
  }
}

/**
 * Leaves every process's cache naming only objects that are `kept`, and only their files. It goes back to the last
 * snapshot, or else to one of `commits`, which spares the next scan from reading every file.
 */
export async function restrictCache(
  store: CheckpointStore,
  kept: { has(id: string): boolean },
  commits: string[],
): Promise<void> {
  const state = readState(store);
  writeFileSync(store.path(GENERATION_FILE), randomUUID(), { mode: PRIVATE_FILE });
  const base = state?.commit && kept.has(state.commit) ? state.commit : commits[0];
  const tree = base && (await store.git(['rev-parse', `${base}^{tree}`])).toString().trim();
  const files = tree ? await FileTree.read(store, tree) : new FileTree();
  const isHeld = (path: Path) => files.get(path) !== undefined;
  const onceTracked = readOnceTracked(store);
  if (onceTracked) await writeJson(store.path(TRACKED_FILE), onceTracked.filter(isHeld));

  // Git keeps the times of the entries that stay the same.
  const reset =
    tree &&
    state?.signature === signatureOf(store) &&
    (await store.gitWithIndex(['read-tree', '--reset', '-i', tree]).catch(ignoreBroken));
  if (!reset) discardIndex(store);
  if (!state || !tree) {
    rmSync(store.path(STATE_FILE), { force: true });
    return;
  }
  const restricted: State = {
    signature: reset ? signatureOf(store) : NO_INDEX,
    tree,
    modes: new Map([...state.modes].filter(([path]) => isHeld(path))),
    stamps: new Map(
      [...state.stamps].flatMap(([path, stamp]) =>
        isHeld(path) ? [[path, tree === state.tree ? stamp : null]] : [],
      ),
    ),
    tracking: state.tracking,
    commit: base,
  };
  writeFileSync(store.path(STATE_FILE), stringifyWithMaps(restricted), { mode: PRIVATE_FILE });
}
