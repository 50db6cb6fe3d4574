// Works out how explicit changes merge into the files as they are now, and changes nothing in the project.
import { randomBytes } from 'node:crypto';
import { dirname } from 'node:path';
import { ClewError } from '../../../../shared/errors.ts';
import { sha256 } from '../../../disk/sha256.ts';
import { covers, lstatAt, pathWithin, toText, type Path } from '../../git/paths.ts';
import type { Markers, Resolution } from '../merge/merge-lines.ts';
import { mergeFiles, withModeOf } from '../merge/three-way.ts';
import { readCommitted, type Restore } from '../ownership/journal.ts';
import { blobsOf, Ledger } from '../ownership/ledger.ts';
import { inverseOf, type FolderStep } from '../ownership/restore-steps.ts';
import { reversed, sameEntry, type Change } from '../snapshots/changes.ts';
import { impliedMode } from '../snapshots/modes.ts';
import { copyObjects } from '../snapshots/objects.ts';
import type { ProjectTree } from '../snapshots/project-tree.ts';
import { CheckpointStore } from '../snapshots/store.ts';
import { isGitName } from '../snapshots/walk.ts';
import { isReachable } from './inspect.ts';
import { planFolders } from './move-folders.ts';

export interface ExplicitChanges {
  /** Each from a base to a target. Those of one file are made in order. */
  changes: (Change & { resolution?: Resolution })[];
  /** Other roots, whose stores hold content that this one may lack. */
  sources?: string[];
  /** Writes conflicts between markers, and leaves the files that can take none. Without it a conflict stops the move. */
  markers?: Markers;
  /** The files in which it changes the thread's own work. To a rewind, any other is as if the user had edited it. */
  own?: Path[];
  /** For a revert, the place in the log from which it takes work back. */
  since?: number;
  /** The files in which it may take away someone else's work, which Delete then rescues. */
  others?: Path[];
}

/** `since` is the place in the log of the move that it undoes. */
type Undo = { undoes: string } & Pick<ExplicitChanges, 'since'>;

export type MoveRequest = (ExplicitChanges | Undo) & {
  thread: string;
  /** A folder that stays even if it is left empty, as the thread works in it. */
  folder?: string;
};

export interface Conflict {
  path: string;
  /** It is written with conflict markers. */
  marked: boolean;
}

export async function prepareMove(tree: ProjectTree, request: MoveRequest) {
  tree.requireRoot();
  const wanted =
    'undoes' in request ? undoOf(tree, request) : { ...request, folders: undefined, markings: undefined };
  const { changes, sources = [], markers, since, own = [], others = [] }: ExplicitChanges = wanted;
  checkPaths(tree, changes);
  const stores = sources.map((root) => CheckpointStore.of(dirname(tree.store.folder), root).path('objects'));
  await copyObjects(tree.store, blobsOf(changes), stores);

  const now = await scanWith(tree, changes);
  const { files, conflicts, marked, markings } = await mergeChanges(tree, changes, markers);
  const kept = request.folder === undefined ? undefined : pathWithin(tree.root, request.folder);
  const newMode = impliedMode(tree.store.describe().usual_mode, 0o700);
  const { folders, obstructed } = planFolders(tree.root, files, { kept, newMode, exactly: wanted.folders });
  const stopped = new Set([...conflicts, ...obstructed]);
  const steps = {
    files: files.filter(({ path }) => !stopped.has(path)),
    folders,
    to_attic: [],
    from_attic: [],
  };
  const restore: Omit<Restore, 'undo_point' | 'spared'> = {
    id: randomBytes(8).toString('hex'),
    thread: request.thread,
    undoes: 'undoes' in request ? request.undoes : undefined,
    steps,
    own,
    markings: wanted.markings ?? markings,
    since,
    others,
  };
  const targets = new Map(changes.map(({ path, to }) => [path, to]));
  return {
    restore,
    now,
    blocked: stopped.size > 0 && !markers,
    conflicts: [...stopped.union(marked)]
      .sort()
      .map((path): Conflict => ({ path: toText(path), marked: !stopped.has(path) })),
    digest: sha256(JSON.stringify(steps.files.map(({ path }) => [path, targets.get(path)]))),
  };
}

function undoOf(
  { store }: ProjectTree,
  { thread, undoes, since }: Undo & { thread: string },
): ExplicitChanges & Pick<Restore, 'markings'> & { folders: FolderStep[] } {
  const done = readCommitted(Ledger.of(store, thread), undoes);
  if (!done) throw new ClewError('not_found', 'What is needed to undo that is no longer kept.');
  const { files, folders } = inverseOf(done.steps);
  return { changes: files, folders, own: done.own, markings: done.markings?.map(reversed), since };
}

function checkPaths(tree: ProjectTree, changes: Change[]): void {
  const excluded = tree.excluded();
  const isPlain = (name: string) => !['', '.', '..'].includes(name) && !isGitName(name);
  const separator = process.platform === 'win32' ? /[/\\]/ : '/';
  const stray = changes.find(({ path }) => !path.split(separator).every(isPlain) || covers(excluded, path));
  if (stray) throw new ClewError('invalid', `${toText(stray.path)} is not a file of the project.`);
}

/** An ignored file that is replaced has to be in the undo point. */
async function scanWith(tree: ProjectTree, changes: Change[]) {
  const plain = await tree.scan();
  const { partial, ignored } = plain.manifest;
  const forced = changes.map(({ path }) => path).filter((path) => partial !== null || covers(ignored, path));
  return forced.length > 0 ? tree.scan(new Set(forced)) : plain;
}

async function mergeChanges(
  tree: ProjectTree,
  changes: ExplicitChanges['changes'],
  markers: Markers | undefined,
) {
  const isFile = ({ path }: Change) =>
    isReachable(tree.root, path) && !lstatAt(tree.root, path)?.isDirectory();
  const stored = await tree.storeFiles(changes.filter(isFile).map(({ path }) => path));
  const unreadable = [...stored].flatMap(([path, entry]) => (entry === undefined ? path : []));
  const moves = Array.from(
    Map.groupBy(changes, ({ path }) => path),
    ([path, ofFile]) => {
      const now = stored.get(path) ?? null;
      return { path, now, changes: ofFile.map((change) => withModeOf(now, change)) };
    },
  ).sort((a, b) => (a.path < b.path ? -1 : 1));
  const plain = [...(await mergeFiles(tree, moves))];
  const overlapping = plain.flatMap(([move, merged]) => (merged === 'conflict' ? move : []));
  const resolvedBy = (resolution: Resolution) =>
    mergeFiles(
      tree,
      overlapping.map((move) => ({
        ...move,
        changes: move.changes.map((change) => ({ ...change, resolution })),
      })),
    );
  const [withMarkers, withoutMarkers] = markers
    ? [await resolvedBy(markers), await resolvedBy('now')]
    : [[], []];
  const results = [...plain, ...withMarkers];
  const files = results.flatMap(([{ path, now }, to]) =>
    to === 'conflict' || sameEntry(now, to) ? [] : { path, from: now, to },
  );
  const conflicts = new Set(overlapping.map(({ path }) => path));
  const marked = conflicts.intersection(new Set(files.map(({ path }) => path)));
  const unmarked = new Map(Array.from(withoutMarkers, ([{ path }, merged]) => [path, merged]));
  const markings = files.flatMap(({ path, to }) => {
    const from = unmarked.get(path);
    return from === undefined || from === 'conflict' ? [] : { path, from, to };
  });
  return { files, marked, markings, conflicts: [...conflicts.difference(marked), ...unreadable] };
}
