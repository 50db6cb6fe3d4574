// A store's refs, read and written as the plain files that they are. Only a `git gc` by hand ever packs them.
import { existsSync, readdirSync, readFileSync, rmdirSync, rmSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { dirname, posix } from 'node:path';
import { CommitId } from '../../../../shared/ids.ts';
import { renameWithRetries } from '../../../disk/atomic-write.ts';
import { listFolder, makeFolder, PRIVATE_FILE, syncFolder } from '../../../disk/folders.ts';
import { unlessMissing } from '../../../disk/fs-errors.ts';
import { foldersAbove } from '../../git/paths.ts';
import { asInput } from '../../git/run-git.ts';
import { allSettledOrThrow } from '../../../../shared/all-settled.ts';
import type { CheckpointStore } from './store.ts';

const PACKED = 'packed-refs';
const LOCK = '.lock';

/** The commit of each ref below the prefix, by its full name. */
export function readRefs(store: CheckpointStore, prefix: string): Map<string, string> {
  const textOf = (name: string) => unlessMissing(() => readFileSync(store.path(name), 'utf8')) ?? '';
  const refs = new Map<string, string>();
  for (const [, commit = '', name = ''] of textOf(PACKED).matchAll(/^(\w+) (.+)$/gm))
    if (name.startsWith(`${prefix}/`)) refs.set(name, commit);
  const folders = [prefix];
  for (const folder of folders) {
    for (const entry of unlessMissing(() => readdirSync(store.path(folder), { withFileTypes: true })) ?? []) {
      const name = posix.join(folder, entry.name);
      if (entry.isDirectory()) folders.push(name);
      const commit = entry.isFile() && !name.endsWith(LOCK) && CommitId.safeParse(textOf(name).trim()).data;
      if (commit) refs.set(name, commit);
    }
  }
  return refs;
}

/** Synced. Git takes no notice of the temporary file, since its name is that of a lock. */
export async function writeRef(store: CheckpointStore, name: string, commit: string): Promise<void> {
  const path = store.path(name);
  const folders = existsSync(dirname(path)) ? [posix.dirname(name)] : [...foldersAbove([name])];
  makeFolder(dirname(path));
  {
    await using file = await open(path + LOCK, 'w', PRIVATE_FILE);
    await file.writeFile(`${commit}\n`);
    await file.datasync();
  }
  await renameWithRetries(path + LOCK, path);
  await allSettledOrThrow(folders.map((folder) => syncFolder(store.path(folder))));
}

/** Synced, so that a power cut cannot bring back a ref to objects that were then removed. */
export async function deleteRefs(store: CheckpointStore, names: string[]): Promise<void> {
  if (names.length === 0) return;
  // Under the store's lock, a lock of git's can only be the leftover of a crash.
  for (const name of [PACKED, ...names]) rmSync(store.path(name + LOCK), { force: true });
  if (existsSync(store.path(PACKED))) {
    const commands = names.map((name) => `delete ${name}`);
    await store.git(['update-ref', '--stdin'], { input: asInput(commands, '\n') });
  }
  for (const name of names) rmSync(store.path(name), { force: true });
  for (const folder of new Set(names.map((name) => dirname(store.path(name))))) {
    if (!existsSync(folder)) continue;
    await syncFolder(folder);
    if (folder !== store.path('refs') && listFolder(folder).length === 0) rmdirSync(folder);
  }
}
