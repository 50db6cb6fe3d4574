// Removes what a thread has in a store. Whatever of someone else's exists only there is moved out first.
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { open, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { ClewError } from '../../../shared/errors.ts';
import { listFolder, makeFolder } from '../../disk/folders.ts';
import { syncUserFiles } from '../../disk/user-file.ts';
import { childOf, locate, lstatAt, parentOf, toText, type Path } from '../git/paths.ts';
import { blobsOf, isAttempt, Ledger, type NewRecord, type Page } from './ownership/ledger.ts';
import { netChanges } from './ownership/net-changes.ts';
import { remainderOf, workOf } from './ownership/remainder.ts';
import { removeRunning } from './ownership/running.ts';
import { forgetUndoneBases } from './held/held.ts';
import { isInUse, isOwned, removeUnused } from './reclaim.ts';
import { holds } from './restore/inspect.ts';
import {
  commitPending,
  committedRestores,
  readCommitted,
  readPending,
  type Restore,
} from './ownership/journal.ts';
import { move } from './restore/move.ts';
import type { Change, Entry } from './snapshots/changes.ts';
import { LINK } from './snapshots/modes.ts';
import { readObjects, sizesOf } from './snapshots/objects.ts';
import type { CheckpointStore } from './snapshots/store.ts';

export interface Forgetting {
  thread: string;
  /** The turns that stay, by the `seq` of their prompts. */
  keepPrompts: number[];
  /** The undo points of the moves and rewinds that can still be undone. */
  keepRestores?: string[];
  /** Undo points that can still be returned to, although what their restores wrote is forgotten. */
  keepUndoPoints?: string[];
}

/** A file in an undo point, or something in the attic. */
type Rescue = { restore: string; path: Path } & ({ entry: Entry } | { slot: Path });

function isKept(ledger: Ledger, { keepPrompts, keepRestores }: Forgetting): (page: Page) => boolean {
  const [prompts, restores] = [new Set(keepPrompts), new Set(keepRestores)];
  return (page) => {
    if (isAttempt(page)) return prompts.has(page.prompt_seq);
    const point = ledger.undoPointOf(page);
    return restores.has(point) && readCommitted(ledger, point) !== undefined;
  };
}

function pagesToGo(ledger: Ledger, what: Forgetting): Page[] {
  const stays = isKept(ledger, what);
  return ledger.pages().filter((page) => !stays(page));
}

/** By full path: what would be moved out, and what else would be gone for good. A worktree's files may be in its `project`. */
export async function previewForget(
  store: CheckpointStore,
  what: Forgetting,
  project?: string,
): Promise<{ rescued: string[]; lost: string[] }> {
  const root = store.describe().worktree;
  const ledger = Ledger.of(store, what.thread);
  const { files: work } = await workOf(store, ledger, pagesToGo(ledger, what));
  const made = work.filter(({ by }) => by !== 'restore');
  const madeIds = new Set(made.map(({ to }) => to?.id));
  const stillThere = new Set(
    made.filter(({ path, to }) => to && holds(root, path, to)).map(({ to }) => to?.id),
  );
  const rewound = work.filter(({ by, from }) => by === 'restore' && madeIds.has(from?.id));
  const deleted = [...netChanges(work).values()].flatMap((runs) =>
    runs.filter(({ to, by }) => !to && by !== 'restore'),
  );
  const rescued = new Set((await rescuesOf(store, ledger, what)).map(({ path }) => path));
  const lost = [...rewound, ...deleted]
    .filter(
      ({ path, from }) => from && !stillThere.has(from.id) && !rescued.has(path) && !holds(root, path, from),
    )
    .filter(({ path, from }) => project === undefined || !holds(project, path, from))
    .map(({ path }) => path);
  const named = (paths: Iterable<Path>) => [...new Set(paths)].sort().map((path) => join(root, toText(path)));
  return { rescued: named(rescued), lost: named(lost) };
}

/** The thread's folder goes last, so a call that fails can be repeated. */
export async function forget(store: CheckpointStore, what: Forgetting, rescueFolder: string): Promise<void> {
  const ledger = Ledger.of(store, what.thread);
  if (readPending(store)?.thread === what.thread) {
    // Half of the project may exist only in the undo point.
    if (existsSync(store.describe().worktree))
      throw new ClewError('busy', 'A rewind of this thread is not finished yet.');
    await commitPending(store);
  }
  for (const rescue of await rescuesOf(store, ledger, what)) await moveOut(store, rescue, rescueFolder);

  removeRunning(store, what.thread);
  const remainders = await remaindersOf(store, ledger, what);
  const going = pagesToGo(ledger, what);
  // A page that holds another branch's undo point is replaced in one step, so that no crash loses that.
  const stubs = [...remainders].filter(([, [first]]) => first?.type === 'restore');
  await ledger.remove(
    going.filter((page) => isAttempt(page) || !stubs.some(([{ seq }]) => seq === page.seq)),
  );
  for (const [page, records] of remainders) if (records.length > 0) await ledger.replace(page, records);
  const stays = (name: string) =>
    name.endsWith('.jsonl') || what.keepRestores?.includes(basename(name, '.json'));
  for (const name of listFolder(ledger.folder).filter((entry) => !stays(entry)))
    await rm(join(ledger.folder, name), { recursive: true, force: true });
  await forgetUndoneBases(store);
  if (!isOwned(store)) return store.remove();
  await removeUnused(store);
  if (!isInUse(ledger)) await rm(ledger.folder, { recursive: true });
}

/** One page for all that goes between two points that stay. */
async function remaindersOf(
  store: CheckpointStore,
  ledger: Ledger,
  what: Forgetting,
): Promise<Map<Page, NewRecord[]>> {
  const root = store.describe().worktree;
  const kept = ledger.pages().filter(isKept(ledger, what));
  const going = pagesToGo(ledger, what);
  const points = new Set(what.keepUndoPoints);
  const stubs = going.filter((page) => points.has(ledger.undoPointOf(page)));
  const starts = [...kept, ...stubs].sort((a, b) => a.seq - b.seq);
  const gaps = Map.groupBy(going, (page) => starts.findLast(({ seq }) => seq <= page.seq));
  const keptIds = new Set(blobsOf((await workOf(store, ledger, kept)).files));
  const survives = ({ path, to }: Change) => !to || keptIds.has(to.id) || holds(root, path, to);
  const remainders = new Map<Page, NewRecord[]>();
  for (const [after, pages] of gaps) {
    if (!after || !pages[0]) continue;
    const stub: NewRecord[] = stubs.includes(after)
      ? [{ type: 'restore', undo_point: ledger.undoPointOf(after) }]
      : [];
    const remainder = remainderOf(await workOf(store, ledger, pages), survives);
    remainders.set({ seq: pages[0].seq, prompt_seq: 0 }, [...stub, ...remainder]);
  }
  return remainders;
}

async function rescuesOf(
  store: CheckpointStore,
  ledger: Ledger,
  { keepRestores }: Forgetting,
): Promise<Rescue[]> {
  const root = store.describe().worktree;
  const restores = committedRestores(ledger).filter(({ undo_point }) => !keepRestores?.includes(undo_point));
  // Format 1 did not record whose changes a restore took. Any content that the thread did not make counts.
  const { files: work } = await workOf(
    store,
    ledger,
    restores.some(({ others }) => !others) ? ledger.pages() : [],
  );
  const made = new Set(
    work.flatMap(({ by, certain, to }) => (by !== 'restore' && certain ? (to?.id ?? []) : [])),
  );
  const takenBy = ({ id: restore, steps, others }: Restore) => {
    const theirs = others && new Set(others);
    return steps.files.flatMap(({ path, from: entry }) =>
      entry && (theirs?.has(path) ?? !made.has(entry.id)) && !holds(root, path, entry)
        ? { restore, path, entry }
        : [],
    );
  };
  const files = restores.flatMap(takenBy);
  const sizes = await sizesOf(
    store,
    files.map(({ entry }) => entry.id),
  );
  return [
    ...restores.flatMap(({ id: restore, steps }) =>
      steps.to_attic
        .filter(({ slot }) => lstatAt(store.folder, slot))
        .map((setAside) => ({ restore, ...setAside })),
    ),
    ...files.filter(({ entry }) => sizes.has(entry.id)),
  ];
}

/** Each restore gets a folder of its own, since several may have taken the same path. */
async function moveOut(store: CheckpointStore, rescue: Rescue, folder: string): Promise<void> {
  const path = childOf(rescue.restore, rescue.path);
  makeFolder(folder);
  mkdirSync(locate(folder, parentOf(path)), { recursive: true });
  if ('slot' in rescue) {
    if (!move({ root: store.folder, path: rescue.slot }, { root: folder, path }, '.clew-moving.tmp'))
      throw new ClewError('not_saved', `${toText(rescue.path)} could not be moved to ${folder}.`);
  } else if (rescue.entry.mode === LINK) {
    const target = (await readObjects(store, [rescue.entry.id])).get(rescue.entry.id);
    if (target && !lstatAt(folder, path)) symlinkSync(target, locate(folder, path));
  } else {
    await using file = await open(locate(folder, path), 'w', rescue.entry.mode | 0o600);
    await store.git(['cat-file', 'blob', rescue.entry.id], { output: file.fd });
  }
  await syncUserFiles(join(folder, '..', '..'), [join(folder, toText(path))]);
}
