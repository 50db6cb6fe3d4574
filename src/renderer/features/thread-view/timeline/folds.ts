import { Store } from '../store.ts';

/** A message's `seq`, or the reply that is being streamed. */
type RowId = number | 'live';

interface FoldsState {
  /** A run of calls is open if any of its entries is among these. Paging moves both its ends, so neither can name it. */
  revealed: ReadonlySet<number>;
}

/** What the reader has unfolded in one thread. */
export class Folds extends Store<FoldsState> {
  readonly #rows = new Map<RowId, Map<string, boolean>>();

  constructor() {
    super({ revealed: new Set() });
  }

  /** Whether each of the row's own folds is open. */
  inRow(row: RowId): Map<string, boolean> {
    const folds = this.#rows.get(row) ?? new Map<string, boolean>();
    this.#rows.set(row, folds);
    return folds;
  }

  reveal(seqs: number[]): void {
    this.set({ revealed: this.state.revealed.union(new Set(seqs)) });
  }

  hide(seqs: number[]): void {
    this.set({ revealed: this.state.revealed.difference(new Set(seqs)) });
  }

  /** The streamed reply has been saved as that message. */
  saveLive(seq: number): void {
    const folds = this.inRow('live');
    this.#rows.set(seq, folds).delete('live');
    if (folds.values().some(Boolean)) this.reveal([seq]);
  }
}
