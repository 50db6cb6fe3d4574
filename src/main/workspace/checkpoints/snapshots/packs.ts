// The user's pack files are hard-linked into the store, so that what they have committed is not stored
// again. Unlike an alternate, a link outlives their `git gc`.
import { existsSync, linkSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder } from '../../../disk/folders.ts';
import { records } from '../../git/run-git.ts';
import type { RepositoryState } from '../../git/user-repository.ts';
import type { CheckpointStore } from './store.ts';

const LINKED = 'linked-';

export interface Pack {
  /** Without a suffix. */
  path: string;
  bytes: number;
  /** `abandoned` was the user's, and now the store alone holds it, with all the history in it. */
  kind: 'own' | 'shared' | 'abandoned';
}

const packsIn = (folder: string): string[] =>
  listFolder(folder).flatMap((name) => (name.endsWith('.pack') ? [name.slice(0, -'.pack'.length)] : []));

export function linkPacks(store: CheckpointStore, { packFolder, objectFormat }: RepositoryState): void {
  if (objectFormat !== store.objectFormat()) return;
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

/** The packs that git can use. */
export function packsOf(store: CheckpointStore): Pack[] {
  return packsIn(store.path('objects', 'pack')).flatMap((name) => {
    const path = store.path('objects', 'pack', name);
    const stats = statSync(`${path}.pack`, { throwIfNoEntry: false });
    if (!stats || !existsSync(`${path}.idx`)) return [];
    const { size, nlink } = stats;
    return { path, bytes: size, kind: !name.startsWith(LINKED) ? 'own' : nlink > 1 ? 'shared' : 'abandoned' };
  });
}

export async function objectsIn(store: CheckpointStore, { path }: Pack): Promise<string[]> {
  const output = await store.git(['show-index', `--object-format=${store.objectFormat()}`], {
    input: readFileSync(`${path}.idx`, 'latin1'),
  });
  return records(output, '\n').map((line) => line.split(' ')[1] ?? '');
}

/** Without its index, a pack no longer counts. */
export function removePack({ path }: Pack): void {
  for (const suffix of ['.idx', '.pack', '.keep', '.rev']) rmSync(path + suffix, { force: true });
}
