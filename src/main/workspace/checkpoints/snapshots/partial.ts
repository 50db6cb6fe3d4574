// A folder that is not scanned, being too large or the user's whole home, has snapshots of chosen paths only.
import { z } from 'zod';
import { readDerivedJson, writeJson } from '../../../disk/json-file.ts';
import { foldersAbove, lstatAt, type Path, permissionsOf } from '../../git/paths.ts';
import { FileTree } from './file-tree.ts';
import { emptyManifest, type PartialReason, type Scan } from './manifest.ts';
import { treeModeOf, unusualMode } from './modes.ts';
import { ObjectBatch } from './object-batch.ts';
import { addFile } from './store-files.ts';
import type { CheckpointStore } from './store.ts';
import { isGitName } from './walk.ts';

const TOO_LARGE_FILE = 'too-large.json';
const REMEMBERED_MS = 60 * 60_000;

export const rememberTooLarge = (store: CheckpointStore, now: Date): Promise<void> =>
  writeJson(store.path(TOO_LARGE_FILE), { at: now.getTime() });

export function wasTooLarge(store: CheckpointStore, now: Date): boolean {
  const verdict = readDerivedJson(store.path(TOO_LARGE_FILE), z.object({ at: z.number() }));
  return verdict !== undefined && Math.abs(now.getTime() - verdict.at) < REMEMBERED_MS;
}

/** The manifest has the folders that lead to the paths, and no others. */
export async function scanOnly(
  root: string,
  store: CheckpointStore,
  paths: Set<Path>,
  reason: PartialReason,
): Promise<Scan> {
  const usual = store.describe().usual_mode;
  const batch = new ObjectBatch(store);
  const files = new FileTree();
  const manifest = { ...emptyManifest(), partial: reason };
  for (const folder of ['', ...foldersAbove(paths), ...paths]) {
    const stats = lstatAt(root, folder);
    if (stats?.isDirectory()) manifest.folders.set(folder, permissionsOf(stats));
  }
  for (const path of paths) {
    if (path.split('/').some(isGitName)) continue;
    // What lies beyond a link is not at this path, as far as a tree is concerned.
    const reachable = [...foldersAbove([path])].every((folder) => manifest.folders.has(folder));
    const entry = reachable && !manifest.folders.has(path) ? await addFile(batch, root, path) : null;
    if (entry !== undefined) manifest.covered.add(path);
    if (!entry) continue;
    files.set(path, { id: entry.id, mode: treeModeOf(entry.mode) });
    const mode = unusualMode(usual, entry.mode);
    if (mode !== undefined) manifest.modes.set(path, mode);
  }
  const tree = files.write(batch);
  await batch.flush();
  return { tree, manifest, spared: [] };
}
