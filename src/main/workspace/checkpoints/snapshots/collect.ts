// Measures a store, and frees its space. Nothing is removed until all that is kept is safe elsewhere and no cache
// names it, so a kill at any point costs only space.
import { unlessUnreadable } from '../../../disk/fs-errors.ts';
import { lstatSync, readdirSync, rmSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { listFolder, syncFolder } from '../../../disk/folders.ts';
import { TimeSlice } from '../../../disk/time-slice.ts';
import { asInput, records } from '../../git/run-git.ts';
import { UserRepository } from '../../git/user-repository.ts';
import { looseFolders, loosePath } from './object-batch.ts';
import { linkPacks, objectsIn, type Pack, packsOf, removePack } from './packs.ts';
import { restrictCache } from './scan-cache.ts';
import type { CheckpointStore } from './store.ts';

/** A pack is merged into a new one unless it is this many times larger, so each object is copied only a few times. */
const GROWTH = 2;
const BLOCK_BYTES = 512;

/** The bytes on disk that removing the store would free. Packs that are shared with the user count as nothing. */
export async function sizeOf(store: CheckpointStore): Promise<number> {
  const shared = new Set(
    packsOf(store).flatMap(({ path, kind }) => (kind === 'shared' ? [`${path}.pack`, `${path}.idx`] : [])),
  );
  const slice = new TimeSlice();
  const paths = [Buffer.from(store.folder)];
  let bytes = 0;
  for (const path of paths) {
    if (slice.expired) await slice.yield();
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats || shared.has(path.toString())) continue;
    if (!stats.isDirectory()) bytes += stats.blocks * BLOCK_BYTES;
    else
      for (const name of unlessUnreadable(() => readdirSync(path, 'buffer')) ?? [])
        paths.push(Buffer.concat([path, Buffer.from('/'), name]));
  }
  return bytes;
}

export interface CollectOptions {
  /** Also pack the loose objects, as deltas of each other and of those in small packs. */
  pack?: boolean;
  /** Rejects with the signal's reason, and leaves the store sound. */
  signal?: AbortSignal;
}

/** Keeps what the refs and `roots` reach, and removes all else. A root is a commit or a blob; a missing one is skipped. */
export async function collect(
  store: CheckpointStore,
  roots: Iterable<string>,
  { pack = false, signal }: CollectOptions = {},
): Promise<void> {
  removeLeftovers(store);
  const { kept, commits } = await findReachable(store, roots, signal);
  const loose = looseFolders(store).flatMap((folder) =>
    listFolder(store.path('objects', folder)).map((name) => folder + name),
  );
  const [looseKept, looseGarbage] = [loose.filter((id) => kept.has(id)), loose.filter((id) => !kept.has(id))];
  const contents = new Map<Pack, string[]>();
  for (const each of packsOf(store)) {
    signal?.throwIfAborted();
    if (each.kind !== 'shared') contents.set(each, await objectsIn(store, each));
  }
  const withGarbage = [...contents].flatMap(([each, ids]) =>
    each.kind === 'abandoned' || ids.some((id) => !kept.has(id)) ? [each] : [],
  );

  if (looseGarbage.length + withGarbage.length > 0) await restrictCache(store, kept, commits);
  await removeLoose(store, looseGarbage, signal);

  const packed = pack ? looseKept : [];
  const replaced =
    packed.length > 0 ? withSmallPacks(store, [...contents.keys()], withGarbage, packed) : withGarbage;
  if (replaced.length + packed.length === 0) return;
  await releaseAbandoned(store, replaced);
  const ids = new Set([...replaced.flatMap((each) => contents.get(each) ?? []), ...packed]);
  const written = await writePack(
    store,
    [...ids].filter((id) => kept.has(id)),
    kept,
    signal,
  );
  for (const each of replaced) if (!written.includes(each.path)) removePack(each);
  await removeLoose(store, packed, signal);
}

/** Under the store's lock, these can only come from a crash. */
function removeLeftovers(store: CheckpointStore): void {
  const remove = (folder: string, isLeftover: (name: string) => boolean) => {
    for (const name of listFolder(folder).filter(isLeftover)) rmSync(join(folder, name), { recursive: true });
  };
  const packs = new Set(packsOf(store).map(({ path }) => path));
  remove(store.folder, (name) => name === 'index.lock' || name.startsWith('sharedindex'));
  remove(store.path('objects'), (name) => name.startsWith('tmp_'));
  remove(
    store.path('objects', 'pack'),
    (name) => !packs.has(store.path('objects', 'pack', name.replace(/\.\w+$/, ''))),
  );
}

/** `kept` has each object's path in a snapshot, by which git finds the versions of one file. */
async function findReachable(store: CheckpointStore, roots: Iterable<string>, signal?: AbortSignal) {
  const output = await store.git(
    // An object that the store has lost must not stop it from freeing others.
    ['rev-list', '--objects', '--missing=allow-any', '--ignore-missing', '--all', '--stdin'],
    { input: asInput(roots, '\n'), signal },
  );
  const kept = new Map<string, string>();
  const commits: string[] = [];
  for (const line of records(output, '\n')) {
    const space = line.indexOf(' ');
    if (space < 0) commits.push(line);
    kept.set(space < 0 ? line : line.slice(0, space), space < 0 ? '' : line.slice(space + 1));
  }
  return { kept, commits };
}

async function removeLoose(store: CheckpointStore, ids: string[], signal?: AbortSignal): Promise<void> {
  const slice = new TimeSlice();
  for (const id of ids) {
    if (slice.expired) await slice.yield();
    signal?.throwIfAborted();
    rmSync(loosePath(store, id), { force: true });
  }
}

/** Deltas are made only within a pack, so new objects join the packs that are not much larger than they are. */
function withSmallPacks(store: CheckpointStore, packs: Pack[], chosen: Pack[], loose: string[]): Pack[] {
  const merged = [...chosen];
  let bytes = loose.reduce((sum, id) => sum + lstatSync(loosePath(store, id)).size, 0);
  for (const each of packs.toSorted((a, b) => a.bytes - b.bytes)) {
    if (!chosen.includes(each)) {
      if (each.bytes > bytes * GROWTH) continue;
      merged.push(each);
    }
    bytes += each.bytes;
  }
  return merged;
}

/** Most of what is needed from a pack that the user's gc dropped is in the pack that replaced it. */
async function releaseAbandoned(store: CheckpointStore, packs: Pack[]): Promise<void> {
  if (!packs.some(({ kind }) => kind === 'abandoned')) return;
  const repository = await new UserRepository(store.describe().worktree).read();
  if (repository) linkPacks(store, repository);
  for (const { path } of packs) await rm(`${path}.keep`, { force: true });
}

/** Leaves out what a pack marked as kept has, which are those shared with the user. Returns the new packs' paths. */
async function writePack(
  store: CheckpointStore,
  ids: string[],
  names: Map<string, string>,
  signal?: AbortSignal,
) {
  const prefix = store.path('objects', 'pack', 'pack');
  const flags = [
    '-q',
    '--honor-pack-keep',
    '--non-empty',
    '--delta-base-offset',
    '--threads=1',
    '--window-memory=256m',
  ];
  const output = await store.git(['pack-objects', ...flags, prefix], {
    input: asInput(
      ids.map((id) => `${id} ${names.get(id) ?? ''}`),
      '\n',
    ),
    signal,
  });
  await syncFolder(store.path('objects', 'pack'));
  return records(output, '\n').map((hash) => `${prefix}-${hash}`);
}
