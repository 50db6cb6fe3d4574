// The user's pack files are hard-linked into the store, so that what they have committed is not stored
// again. Unlike an alternate, a link outlives their `git gc`.
import { existsSync, linkSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder } from '../../../disk/folders.ts';
import type { CheckpointStore } from './store.ts';
import type { Layout } from '../../git/user-repository.ts';

const LINKED = 'linked-';

const packsIn = (folder: string): string[] =>
  listFolder(folder).flatMap((name) => (name.endsWith('.pack') ? [name.slice(0, -'.pack'.length)] : []));

export function linkPacks(store: CheckpointStore, { packFolder, objectFormat }: Layout): void {
  const ownFormat = /objectFormat = (\w+)/.exec(readFileSync(store.path('config'), 'utf8'))?.[1] ?? 'sha1';
  if (objectFormat !== ownFormat) return;
  for (const name of packsIn(packFolder)) {
    try {
      const theirs = join(packFolder, name);
      // A repack can make a new file of the same name.
      const ours = store.path('objects', 'pack', `${LINKED}${statSync(`${theirs}.pack`).ino}-${name}`);
      for (const suffix of ['.pack', '.idx'])
        if (!existsSync(ours + suffix)) linkSync(theirs + suffix, ours + suffix);
      writeFileSync(`${ours}.keep`, '');
    } catch {
      // Another file system, or a pack that has just gone: git stores those objects itself.
    }
  }
}

function packsOf(store: CheckpointStore) {
  return packsIn(store.path('objects', 'pack')).map((name) => {
    const path = store.path('objects', 'pack', name);
    const linked = name.startsWith(LINKED);
    return { path, linked, abandoned: linked && statSync(`${path}.pack`).nlink === 1 };
  });
}

/** Whether the store alone holds a pack of the user's, with all the history in it. */
export const hasAbandonedPack = (store: CheckpointStore): boolean =>
  packsOf(store).some((pack) => pack.abandoned);

export const hasOwnPack = (store: CheckpointStore): boolean => packsOf(store).some((pack) => !pack.linked);

/** Replaces all packs that are not shared with the user by one that has only what is needed. */
export async function cutDownPacks(store: CheckpointStore): Promise<void> {
  for (const { path, abandoned } of packsOf(store)) if (abandoned) rmSync(`${path}.keep`, { force: true });
  await store.gitWithIndex(['repack', '-a', '-d', '-n', '-q', '--window=0']);
}
