// What a snapshot leaves out, and so what no rewind could bring back.
import { randomUUID } from 'node:crypto';
import { sha256 } from '../../disk/sha256.ts';
import { TimeSlice } from '../../disk/time-slice.ts';
import { identityOf, lstatAt, type Path } from '../git/paths.ts';
import type { FileTree } from './snapshots/file-tree.ts';
import type { Manifest } from './snapshots/manifest.ts';

export interface Outline {
  version: string;
  ignored: { path: Path; identity: string; folder: boolean }[];
  skipped: { path: Path; identity: string }[];
  /** Each nested .git. */
  repositories: { path: Path; identity: string }[];
  /** Changes when a file is added, or the entries of an ignored folder change. */
  names: string;
}

/** Snapshots share a table for as long as it stays the same. */
const tableIds = new WeakMap<object, string>();

function idOf(table: object): string {
  const id = tableIds.get(table) ?? randomUUID();
  tableIds.set(table, id);
  return id;
}

interface LastScan {
  manifest: Manifest;
  files: FileTree;
}

export const versionOf = ({ manifest: { ignored, skipped, repositories }, files }: LastScan): string =>
  [files.additions, ...[files, ignored, skipped, repositories].map(idOf)].join();

export function outlineOf({ manifest, files }: LastScan): Outline {
  const { ignored, skipped, repositories } = manifest;
  const states = Array.from(ignored.values(), (each) => (each.folder ? each.state : each.identity));
  return {
    version: versionOf({ manifest, files }),
    ignored: Array.from(ignored, ([path, { identity, folder = false }]) => ({ path, identity, folder })),
    skipped: Array.from(skipped, ([path, { identity }]) => ({ path, identity })),
    repositories: Array.from(repositories, ([path, identity]) => ({ path, identity })),
    names: sha256([idOf(files), files.additions, ...states].join()),
  };
}

/** The files that have a hard link elsewhere. A write to one changes its twin, which a rewind leaves changed. */
export async function linkedOutside(root: string, files: FileTree): Promise<Path[]> {
  const linked = [];
  const slice = new TimeSlice();
  for (const path of files.filesAt('')) {
    const stats = lstatAt(root, path);
    if (stats && stats.nlink > 1) linked.push({ path, identity: identityOf(stats), links: stats.nlink });
    if (slice.expired) await slice.yield();
  }
  const twins = Map.groupBy(linked, ({ identity }) => identity);
  return linked.flatMap(({ path, identity, links }) => (twins.get(identity)?.length === links ? [] : path));
}
