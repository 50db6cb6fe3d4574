// One scope of a review as it is on screen: its rows, the scroll position and the cursor.
import type { ReviewFile, ReviewScope } from '../../../../shared/review.ts';
import type { Line, Side } from '../../diff/index.ts';
import { Store, type Unsubscribe } from '../../thread-view/index.ts';
import { ChangesStore } from './changes-store.ts';
import { CommitStore } from './commit-store.ts';
import type { ReviewDraftStore } from './draft-store.ts';
import { ListWindow } from './list-window.ts';
import { lineOf, Rows, type Row } from './rows.logic.ts';

export interface ScopeState {
  rows: Rows;
  split: boolean;
  /** Files that the user has folded or unfolded. Any other is folded while it is viewed. */
  folded: ReadonlyMap<string, boolean>;
  cursor: number;
  /** The other end of the selected rows. */
  anchor: number;
  side: Side;
  /** The cursor's row has gone, and it rests on another that the user has not chosen. Nothing is reverted from there. */
  adrift: boolean;
}

const LINE = 20;
const HEADER = 37;
const HEIGHTS = {
  file: HEADER,
  line: LINE,
  divider: 28,
  comment: 76,
  summary: 60,
  long: 60,
  failed: 60,
  elsewhere: HEADER,
};
/** Diffs are read this far beyond the screen, in pixels. */
const READ_AHEAD = 2500;

export const estimateHeight = (row: Row): number =>
  row.kind === 'pending' ? (row.file.added + row.file.deleted + 3) * LINE : HEIGHTS[row.kind];

export class ScopeView extends Store<ScopeState> {
  readonly changes: ChangesStore;
  readonly commit: CommitStore;
  readonly list = new ListWindow<Row>(estimateHeight, ({ kind, file }) =>
    file && kind !== 'file' ? HEADER : 0,
  );
  readonly #draft: ReviewDraftStore;

  constructor(id: string, scope: ReviewScope, draft: ReviewDraftStore) {
    super({
      rows: new Rows(),
      split: false,
      folded: new Map(),
      cursor: 0,
      anchor: 0,
      side: 'new',
      adrift: false,
    });
    this.#draft = draft;
    this.changes = new ChangesStore(id, scope, () => this.#wantedPaths());
    this.commit = new CommitStore(this.changes, draft);
    this.changes.subscribe(() => this.rebuild());
    this.list.subscribe(({ rows }) => {
      if (this.#nearRows().some((index) => rows[index]?.kind === 'pending')) void this.changes.load();
    });
  }

  get row(): Row | undefined {
    return this.state.rows.all[this.state.cursor];
  }

  get files(): ReviewFile[] {
    return this.changes.state.review?.files ?? [];
  }

  /** The selected lines, which are all of one file. */
  get selectedLines(): Line[] {
    const { rows, cursor, anchor, side } = this.state;
    const selected = rows.all.slice(Math.min(cursor, anchor), Math.max(cursor, anchor) + 1);
    return selected.flatMap((row) => lineOf(row, side) ?? []);
  }

  /** Keeps the rows in step with the comments and the viewed marks. Typing in a comment moves no row. */
  followDraft(): Unsubscribe {
    this.rebuild();
    return this.#draft.subscribe(({ comments, viewed }, before) => {
      if (viewed !== before.viewed || comments.length !== before.comments.length) this.rebuild();
    });
  }

  isFolded(file: ReviewFile): boolean {
    return this.state.folded.get(file.path) ?? this.#draft.isViewed(file);
  }

  /** With `undefined`, leaves it to the viewed mark. */
  setFolded(file: ReviewFile, isFolded: boolean | undefined): void {
    const folded = new Map(this.state.folded);
    if (isFolded === undefined) folded.delete(file.path);
    else folded.set(file.path, isFolded);
    this.set({ folded });
    this.rebuild();
  }

  setSplit(split: boolean): void {
    if (split === this.state.split) return;
    this.set({ split });
    this.rebuild();
  }

  /** A selection grows only within its file. */
  select(index: number, { extend = false, side = this.state.side } = {}): void {
    const { rows, anchor } = this.state;
    const row = rows.all[index];
    if (!row || (extend && row.file !== rows.all[anchor]?.file)) return;
    this.set({ cursor: index, anchor: extend ? anchor : index, side, adrift: false });
  }

  goTo(index: number, at?: 'top'): void {
    this.select(index);
    this.list.reveal(index, at);
  }

  goToFile(path: string | undefined): void {
    const index = this.state.rows.headerOf(path);
    if (index !== undefined) this.goTo(index, 'top');
  }

  setSide(side: Side): void {
    this.set({ side });
  }

  setAdrift(): void {
    this.set({ adrift: true });
  }

  rebuild(): void {
    const { rows: earlier, cursor, anchor, side, split, adrift } = this.state;
    const { review, failure } = this.changes.state;
    // Until the files are known, every comment would seem to be on one that is not listed.
    if (!review && !failure) return;
    const rows = new Rows({
      files: this.files,
      bodyOf: (file) => this.changes.bodyOf(file),
      isFolded: (file) => this.isFolded(file),
      comments: this.#draft.state.comments,
      split,
    });
    const find = (index: number) => {
      const row = earlier.all[index];
      return row ? rows.find(row, side) : -1;
    };
    const placeOf = (index: number) => (earlier.all.length === 0 ? 0 : rows.placeOf(earlier.all, index));
    const [found, foundAnchor] = [find(cursor), find(anchor)];
    const next = found < 0 ? placeOf(cursor) : found;
    const isLost = found < 0 && !!this.row && this.row.kind !== 'pending';
    this.set({
      rows,
      cursor: next,
      anchor: found < 0 || foundAnchor < 0 ? next : foundAnchor,
      adrift: adrift || isLost,
    });
    this.list.setRows(rows.all, { find, placeOf });
  }

  /** The indexes of the rows in view, then of those below, then of those above. */
  #nearRows(): number[] {
    const { rows, tops, top, bottom } = this.list.state;
    const [start, end] = [(tops[top] ?? 0) - READ_AHEAD, (tops[bottom + 1] ?? 0) + READ_AHEAD];
    const indexes = [];
    for (let index = top; index < rows.length && (tops[index] ?? 0) < end; index++) indexes.push(index);
    for (let index = top - 1; index >= 0 && (tops[index + 1] ?? 0) > start; index--) indexes.push(index);
    return indexes;
  }

  #wantedPaths(): Set<string> {
    const near = [...this.#nearRows().map((index) => this.list.state.rows[index]), this.row];
    return new Set([
      ...near.flatMap((row) => (row?.file && !this.isFolded(row.file) ? row.file.path : [])),
      ...this.#draft.state.comments.map(({ path }) => path),
      ...this.commit.partlyChosen,
    ]);
  }
}
