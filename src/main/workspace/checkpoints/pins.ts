// The refs that keep snapshots alive. Their names are the whole catalogue.
import { CHECKPOINTS_PER_WORKTREE } from '../../../shared/limits.ts';
import { deleteRefs, readRefs, writeRef } from './snapshots/refs.ts';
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
export function readPins(store: CheckpointStore): Pin[] {
  return [...readRefs(store, PREFIX)]
    .flatMap(([ref, commit]) => {
      const [owner = '', order, name, seq] = ref.slice(PREFIX.length + 1).split(/[/-]/);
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

export const addPin = (store: CheckpointStore, pin: Pin): Promise<void> =>
  writeRef(store, refOf(pin), pin.commit);

export const dropPins = (store: CheckpointStore, pins: Pin[]): Promise<void> =>
  deleteRefs(store, pins.map(refOf));
