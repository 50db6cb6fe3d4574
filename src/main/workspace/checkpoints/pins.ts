// The refs that keep snapshots alive. Their names are the whole catalogue.
import { rmSync } from 'node:fs';
import { CHECKPOINTS_PER_WORKTREE } from '../../../shared/limits.ts';
import { asInput, records } from '../git/run-git.ts';
import type { CheckpointStore } from './snapshots/store.ts';

const PREFIX = 'refs/clew/checkpoints';
const KINDS = ['before', 'after', 'undo'] as const;

export interface Pin {
  /** The key of the thread. */
  owner: string;
  /** Counts up across a store, which the clock cannot be trusted to do. */
  order: number;
  kind: (typeof KINDS)[number];
  /** 0 for an undo point. */
  seq: number;
  commit: string;
}

const refOf = ({ owner, order, kind, seq }: Pin) => `${PREFIX}/${owner}/${order}-${kind}-${seq}`;

/** Oldest first. */
export async function readPins(store: CheckpointStore): Promise<Pin[]> {
  const output = await store.git(['for-each-ref', '--format=%(objectname)/%(refname:lstrip=3)', PREFIX]);
  return records(output, '\n')
    .flatMap((line) => {
      const [commit = '', owner = '', order, name, seq] = line.split(/[/-]/);
      const kind = KINDS.find((known) => known === name);
      return kind ? [{ owner, order: Number(order), kind, seq: Number(seq), commit }] : [];
    })
    .sort((a, b) => a.order - b.order);
}

export const nextOrder = (pins: Pin[]): number => (pins.at(-1)?.order ?? 0) + 1;

export const findPin = (pins: Pin[], owner: string, kind: Pin['kind'], seq: number): Pin | undefined =>
  pins.findLast((pin) => pin.owner === owner && pin.kind === kind && pin.seq === seq);

/** The pins that must go for only the newest turns to be left. Undo points do not count. */
export function surplusOf(pins: Pin[]): Pin[] {
  const kept = pins.filter((pin) => pin.kind === 'before').slice(-CHECKPOINTS_PER_WORKTREE);
  const current = new Set(kept.flatMap((pin) => [pin, findPin(pins, pin.owner, 'after', pin.seq)]));
  return pins.filter((pin) => pin.kind !== 'undo' && !current.has(pin));
}

/** Under the store's lock, a lock of git's can only be the leftover of a crash. */
function clearStaleLocks(store: CheckpointStore, pins: Pin[]): void {
  for (const name of ['packed-refs', ...pins.map(refOf)]) rmSync(store.path(`${name}.lock`), { force: true });
}

export async function addPin(store: CheckpointStore, pin: Pin): Promise<void> {
  clearStaleLocks(store, [pin]);
  await store.git(['update-ref', refOf(pin), pin.commit]);
}

export async function dropPins(store: CheckpointStore, pins: Pin[]): Promise<void> {
  if (pins.length === 0) return;
  clearStaleLocks(store, pins);
  await store.git(['update-ref', '--stdin'], {
    input: asInput(
      pins.map((pin) => `delete ${refOf(pin)}`),
      '\n',
    ),
  });
}
