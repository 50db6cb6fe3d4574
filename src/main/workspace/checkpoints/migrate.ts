// In format 1 the names of a store's refs were its whole catalogue. This turns them into ledgers.
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { writeAtomically } from '../../disk/atomic-write.ts';
import { isFolder } from '../../disk/folders.ts';
import { Ledger, type NewRecord, type Page } from './ownership/ledger.ts';
import { pinSnapshot } from './snapshots/pin.ts';
import type { ProjectTree } from './snapshots/project-tree.ts';
import { deleteRefs, readRefs } from './snapshots/refs.ts';
import type { CheckpointStore } from './snapshots/store.ts';

const PREFIX = 'refs/clew/checkpoints';

/** Named `<thread's key>/<order>-<before|after|undo>-<seq of the prompt>`. */
interface Pin {
  ref: string;
  owner: string;
  order: number;
  kind: string;
  seq: number;
  commit: string;
}

export const needsMigration = (store: CheckpointStore): boolean => readRefs(store, PREFIX).size > 0;

/** Needs the store's lock. The old refs go last, and a marker says that the ledgers are whole by then. */
export async function migrate(tree: ProjectTree): Promise<void> {
  const { store, root } = tree;
  await store.upgrade();
  const pins = [...readRefs(store, PREFIX)]
    .map(([ref, commit]): Pin => {
      const [owner = '', order, kind = '', seq] = ref.slice(PREFIX.length + 1).split(/[/-]/);
      return { ref, owner, order: Number(order), kind, seq: Number(seq), commit };
    })
    .sort((a, b) => a.order - b.order);

  const done = store.path('migrated');
  if (!existsSync(done)) {
    const owners = Map.groupBy(pins, (pin) => pin.owner);
    const cutShort = [...owners.values()].some((own) => own.at(-1)?.kind === 'before');
    const now = cutShort && isFolder(root) ? (await tree.snapshot({ full: true })).commit : undefined;
    for (const [owner, own] of owners) {
      const ledger = new Ledger(store, owner);
      for (const [page, contents] of pagesOf(own, now)) await ledger.replace(page, contents);
    }
    for (const { kind, commit } of pins) if (kind !== 'after') await pinSnapshot(store, commit);
    await writeAtomically(done, '');
  }
  await deleteRefs(
    store,
    pins.map(({ ref }) => ref),
  );
  await rm(store.path(PREFIX), { recursive: true, force: true });
  await rm(done);
}

function pagesOf(pins: Pin[], now: string | undefined): Map<Page, NewRecord[]> {
  const pages = new Map<Page, NewRecord[]>();
  // A restore's place in the log was not kept, so it is put just after the turn before it.
  let restores: Page = { seq: 0, prompt_seq: 0 };
  for (const { kind, seq, order, commit } of pins) {
    if (kind === 'undo')
      pages.set(restores, [...(pages.get(restores) ?? []), { type: 'restore', undo_point: commit }]);
    if (kind !== 'before') continue;
    restores = { seq: seq + 1, prompt_seq: 0 };
    // A turn counts as one command. Of one that never ended, all up to the thread's next snapshot, or to now, is unsure.
    const after = pins.findLast((pin) => pin.kind === 'after' && pin.seq === seq);
    const end = (after ?? pins.find((pin) => pin.order > order))?.commit ?? now;
    const span = { type: 'span', from: commit, began: 0, ended: Date.now(), shared: false } as const;
    pages.set({ seq, prompt_seq: seq }, [
      { type: 'checkpoint', at: order, snapshot: commit },
      ...(end ? [{ ...span, except: [], to: end, step: after ? 'turn' : null }] : []),
    ]);
  }
  return pages;
}
