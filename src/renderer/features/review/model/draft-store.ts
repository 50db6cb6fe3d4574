import { messageOf } from '../../../../shared/errors.ts';
import type { ReviewComment } from '../../../../shared/review-draft.ts';
import type { ReviewFile } from '../../../../shared/review.ts';
import { call } from '../../../bridge/client.ts';
import { coalesce } from '../../../bridge/coalesce.ts';
import { toastOnError } from '../../../ui/toasts/toast-store.ts';
import { Store } from '../../thread-view/index.ts';

export interface ReviewDraftState {
  comments: ReviewComment[];
  /** For each path, the content that was viewed. */
  viewed: ReadonlyMap<string, string>;
  message: string;
  /** Why it is not on disk. */
  saveError: string | null;
}

/** A thread's comments, viewed marks and commit message. Each change is saved as it is made. */
export class ReviewDraftStore extends Store<ReviewDraftState> {
  /** Reads what was saved, the first time, and writes what has changed. */
  readonly sync = coalesce(() => this.#sync());
  readonly #id: string;
  #loaded = false;
  #edits = 0;
  #savedEdits = 0;

  constructor(id: string) {
    super({ comments: [], viewed: new Map(), message: '', saveError: null });
    this.#id = id;
  }

  isViewed({ path, content_id }: ReviewFile): boolean {
    return this.state.viewed.get(path) === content_id;
  }

  setViewed({ path, content_id }: ReviewFile, isViewed: boolean): void {
    const viewed = new Map(this.state.viewed);
    if (isViewed) viewed.set(path, content_id);
    else viewed.delete(path);
    this.#edit({ viewed });
  }

  comment(id: string | undefined): ReviewComment | undefined {
    return this.state.comments.find((comment) => comment.id === id);
  }

  addComment(comment: ReviewComment): void {
    this.#edit({ comments: [...this.state.comments, comment] });
  }

  editComment(id: string, text: string): void {
    this.#edit({ comments: this.state.comments.map((each) => (each.id === id ? { ...each, text } : each)) });
  }

  /** One that has been edited since it was given is another comment, and stays. */
  removeComments(gone: ReviewComment[]): void {
    this.#edit({ comments: this.state.comments.filter((comment) => !gone.includes(comment)) });
  }

  setMessage(message: string): void {
    this.#edit({ message });
  }

  /** An Erase takes lines out of the saved comments, and the next save must not put them back. */
  async followErase(): Promise<void> {
    const saved = await call('drafts.getReview', { id: this.#id });
    const byId = new Map(saved?.comments.map((comment) => [comment.id, comment]));
    const comments = this.state.comments.map((comment) => ({
      ...(byId.get(comment.id) ?? comment),
      text: comment.text,
    }));
    if (comments.length > 0) this.#edit({ comments });
  }

  /** Writes now, without waiting for its turn: a window that is closing runs no later task. */
  flush(): void {
    if (this.#loaded) toastOnError(this.#write());
  }

  #edit(change: Partial<ReviewDraftState>): void {
    this.#edits++;
    this.set(change);
    void this.sync();
  }

  async #sync(): Promise<void> {
    try {
      // What could not be read must not be overwritten.
      if (!this.#loaded) await this.#read();
      await this.#write();
      this.set({ saveError: null });
    } catch (error) {
      this.set({ saveError: messageOf(error) });
    }
  }

  async #read(): Promise<void> {
    const saved = await call('drafts.getReview', { id: this.#id });
    const { comments, viewed, message } = this.state;
    this.#loaded = true;
    if (!saved) return;
    this.set({
      comments: [...saved.comments.filter(({ text }) => text !== ''), ...comments],
      viewed: new Map([...saved.viewed, ...viewed]),
      message: saved.commit_message + message,
    });
  }

  async #write(): Promise<void> {
    const edits = this.#edits;
    if (edits === this.#savedEdits) return;
    const { comments, viewed, message } = this.state;
    await call('drafts.saveReview', {
      id: this.#id,
      review: { comments, viewed: [...viewed], commit_message: message },
    });
    this.#savedEdits = edits;
  }
}
