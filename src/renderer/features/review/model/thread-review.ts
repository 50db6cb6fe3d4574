// A thread's review: its scope, and the actions that reach beyond one scope.
import { messageOf } from '../../../../shared/errors.ts';
import type { ReviewFile, ReviewScope } from '../../../../shared/review.ts';
import { countOf } from '../../../../shared/text.ts';
import type { Entry } from '../../../../shared/thread.ts';
import type { ThreadDetail } from '../../../../shared/thread.ts';
import { call, onPush } from '../../../bridge/client.ts';
import { toastOnError } from '../../../ui/toasts/toast-store.ts';
import { sendText, Store, type ThreadView, type Unsubscribe } from '../../thread-view/index.ts';
import { commentOn, messageFor } from './comments.logic.ts';
import { ReviewDraftStore } from './draft-store.ts';
import { ScopeView } from './scope-view.ts';

export interface ReviewState {
  shown: ScopeView;
  /** The comment that is being typed. Each request to edit it makes a new object. */
  editing: { id: string } | null;
  /** A revert, an undo or a send is under way. */
  busy: boolean;
  /** What the last action came to. With a tone, it stays as a notice until dismissed. */
  outcome: { text: string; tone?: 'warning' | 'danger'; output?: string; undoable?: boolean } | null;
  showsFiles: boolean;
  /** Counts requests to put the focus in the diff. */
  focusRequests: number;
}

/** In a shorter window the list of files starts hidden, to leave the diff some room. */
const TALL_WINDOW = 600;

/** Takes back one action, and says what it did. A revert's has the `seq` of its event. */
interface Undo {
  seq?: number;
  run: () => string | Promise<string>;
}

type Outcome = ReviewState['outcome'];

export class ThreadReview extends Store<ReviewState> {
  readonly id: string;
  readonly draft: ReviewDraftStore;
  readonly #scopes = new Map<string, ScopeView>();
  /** The latest is last. */
  #undoes: Undo[] = [];
  #edition: string | undefined;

  constructor(id: string) {
    const draft = new ReviewDraftStore(id);
    const shown = new ScopeView(id, { kind: 'thread' }, draft);
    super({
      shown,
      editing: null,
      busy: false,
      outcome: null,
      showsFiles: innerHeight >= TALL_WINDOW,
      focusRequests: 0,
    });
    this.id = id;
    this.draft = draft;
    this.#scopes.set(JSON.stringify(shown.changes.target.scope), shown);
  }

  get shown(): ScopeView {
    return this.state.shown;
  }

  /** After an Erase, neither a comment nor the undo of its deletion may hold the lines that went. */
  follow({ edition }: ThreadDetail): void {
    if (edition === this.#edition) return;
    if (this.#edition !== undefined) this.#undoes = this.#undoes.filter(({ seq }) => seq !== undefined);
    this.#edition = edition;
    toastOnError(this.draft.followErase());
  }

  setScope(scope: ReviewScope): void {
    const key = JSON.stringify(scope);
    const shown = this.#scopes.get(key) ?? new ScopeView(this.id, scope, this.draft);
    this.#scopes.set(key, shown);
    this.set({ shown, outcome: null });
  }

  /** Keeps a scope up to date while it is on screen. */
  watch(shown: ScopeView, view: ThreadView): Unsubscribe {
    const refresh = () => void shown.changes.refresh();
    const subscriptions = [
      shown.followDraft(),
      view.timeline.subscribe(({ id, range }) => id === this.id && this.#forgetUndone(range.entries.at(-1))),
      onPush('review.changed', ({ id }) => id === this.id && refresh()),
      view.thread.subscribe(({ thread }, { thread: before }) => {
        if (thread?.turn_count !== before?.turn_count || thread?.revision !== before?.revision) refresh();
      }),
    ];
    void this.draft.sync();
    refresh();
    return () => {
      for (const unsubscribe of subscriptions) unsubscribe();
      shown.changes.trim();
    };
  }

  focusDiff(): void {
    this.set({ focusRequests: this.state.focusRequests + 1 });
  }

  toggleFiles(): void {
    this.set({ showsFiles: !this.state.showsFiles });
  }

  report(outcome: Outcome): void {
    this.set({ outcome });
  }

  toggleViewed(file: ReviewFile): void {
    const { shown } = this;
    const wasPinned = !shown.list.isInView(shown.state.rows.headerOf(file.path) ?? -1);
    this.draft.setViewed(file, !this.draft.isViewed(file));
    shown.setFolded(file, undefined);
    this.report(null);
    if (wasPinned && shown.list.state.rows[shown.list.state.top]?.file === file) shown.goToFile(file.path);
  }

  /** `file` is the one that was drawn, so the core refuses if those lines have changed since. */
  revert(file: ReviewFile, hunk?: number): Promise<void> {
    const { shown } = this;
    shown.setAdrift();
    return this.#act(async () => {
      const selections = [{ sides: file.sides, hunks: hunk === undefined ? undefined : [hunk] }];
      const { seq, summary } = await call('review.revert', { ...shown.changes.target, selections });
      this.#undoes.push({ seq, run: async () => (await call('review.undo', { id: this.id, seq })).summary });
      return { text: summary, undoable: true };
    });
  }

  /** One that fails is dropped all the same, or it would bar the way to those before it. The timeline still offers it. */
  undo(): Promise<void> {
    return this.#act(async () => ({
      text: (await this.#undoes.pop()?.run()) ?? 'There is nothing to undo here.',
    }));
  }

  addComment(): void {
    const { row, selectedLines } = this.shown;
    const comment = row?.file && commentOn(crypto.randomUUID(), row.file.path, selectedLines);
    if (!comment) return this.report({ text: 'Select the lines to comment on first.' });
    this.draft.addComment(comment);
    this.editComment(comment.id);
  }

  /** Ends the editing of any other. A comment that is left empty is dropped. */
  editComment(id: string | null): void {
    const left = id === this.state.editing?.id ? undefined : this.draft.comment(this.state.editing?.id);
    this.set({ editing: id === null ? null : { id } });
    if (left?.text.trim() === '') this.draft.removeComments([left]);
    this.focusDiff();
    if (id !== null) this.shown.list.reveal(this.shown.state.rows.indexOfComment(id));
  }

  deleteComment(id: string): void {
    const comment = this.draft.comment(id);
    if (!comment) return;
    this.draft.removeComments([comment]);
    if (id === this.state.editing?.id) this.editComment(null);
    if (comment.text.trim() === '') return;
    this.#undoes.push({
      run: () => {
        this.draft.addComment(comment);
        return 'The comment is back.';
      },
    });
    this.report({ text: 'Deleted a comment.', undoable: true });
  }

  /** The comments go only once the thread has the message. */
  sendComments(view: ThreadView): Promise<void> {
    this.editComment(null);
    return this.#act(async () => {
      // The message gives each line's number as it is now.
      await Promise.all([this.draft.sync(), this.shown.changes.refresh()]);
      const placed = this.shown.state.rows.all.flatMap((row) => {
        const comment = row.kind === 'comment' && this.draft.comment(row.id);
        return comment ? { ...row, comment } : [];
      });
      if (placed.length === 0) return { text: 'There are no comments to send.' };
      if (view.thread.state.id !== this.id) throw new Error('You left the thread before they were sent.');
      await sendText(view, messageFor(placed));
      this.draft.removeComments(placed.map(({ comment }) => comment));
      return { text: `Sent ${countOf(placed.length, 'comment')}.` };
    });
  }

  async beginCommit(): Promise<void> {
    const { changes, commit } = this.shown;
    if (!changes.state.review) await changes.refresh();
    const { review } = changes.state;
    if (!review?.files.length) this.report({ text: 'There is nothing to commit here.' });
    else if (review.repository) commit.open();
    else this.report({ text: 'This folder is not in a git repository.' });
  }

  async commit(): Promise<void> {
    const made = await this.shown.commit.run();
    if (!made) return;
    const text = `Committed ${made.commit.slice(0, 7)} ${made.branch ? `to ${made.branch}` : 'on a detached HEAD'}.`;
    this.report(
      made.warning ? { text: `${text} ${made.warning}`, tone: 'warning', output: made.output } : { text },
    );
    this.focusDiff();
  }

  /** A revert can also be undone from its line in the conversation. */
  #forgetUndone(entry: Entry | undefined): void {
    const seq = entry?.type === 'move' ? entry.undoes : undefined;
    if (seq === undefined) return;
    if (this.#undoes.at(-1)?.seq === seq) this.report(null);
    this.#undoes = this.#undoes.filter((undo) => undo.seq !== seq);
  }

  /** One at a time, and busy until the screen shows the result, so that a second press does nothing. */
  async #act(work: () => Promise<Outcome>): Promise<void> {
    if (this.state.busy) return;
    this.set({ busy: true });
    const outcome = await work().catch((error: unknown): Outcome => ({
      text: messageOf(error),
      tone: 'danger',
    }));
    await this.shown.changes.refresh();
    this.set({ busy: false, outcome });
  }
}

const reviews = new Map<string, ThreadReview>();

onPush('thread.deleted', ({ id }) => reviews.delete(id));
onPush('thread.changed', ({ thread }) => reviews.get(thread.id)?.follow(thread));
addEventListener('beforeunload', () => reviews.forEach(({ draft }) => draft.flush()));

/** It lasts as long as the window, so that a thread's review is found as it was left. */
export function reviewOf(id: string): ThreadReview {
  const review = reviews.get(id) ?? new ThreadReview(id);
  reviews.set(id, review);
  return review;
}
