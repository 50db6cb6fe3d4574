import { messageOf, toFailure, type Failure } from '../../../../shared/errors.ts';
import type { Draft, Prompt, TurnOptions } from '../../../../shared/prompt.ts';
import type { Serial } from '../../../../shared/serial.ts';
import { call } from '../../../bridge/client.ts';
import { coalesce } from '../../../bridge/coalesce.ts';
import { toastOnError } from '../../../ui/toasts/toast-store.ts';
import { Store } from '../store.ts';
import {
  EMPTY_DRAFT,
  joinDrafts,
  toRequest,
  withAttachments,
  withReturned,
  withTakenUp,
} from './draft.logic.ts';
import { UploadsStore } from './uploads-store.ts';

export interface DraftState {
  draft: Draft;
  /** Why the last message was not sent. */
  sendError: Failure | null;
  /** Why the draft is not on disk. */
  saveError: string | null;
}

/** One thread's draft. Work under way holds on to this object, so a switch of thread cannot misdirect it. */
export class ThreadDraft extends Store<DraftState> {
  readonly uploads = new UploadsStore((file) => void this.edit(withAttachments(this.state.draft, [file])));
  /** Resolves to whether the draft reached the disk. If not, `saveError` says why. */
  readonly save: () => Promise<boolean>;
  readonly #order: Serial;
  /** Gone from the composer, but saved with the draft until the thread has them. */
  readonly #sending = new Set<Prompt>();
  #id: string | null;
  #loaded = false;
  #edits = 0;
  #savedEdits = 0;

  /** `order` runs reads, saves and sends one at a time, in the order in which the user caused them. */
  constructor(id: string | null, order: Serial) {
    super({ draft: EMPTY_DRAFT, sendError: null, saveError: null });
    this.#id = id;
    this.#order = order;
    this.save = coalesce(() => this.#trySave(), order);
  }

  /** Null until a first message has made the thread. */
  get id(): string | null {
    return this.#id;
  }

  get isSaved(): boolean {
    return this.#savedEdits === this.#edits;
  }

  /** Whether this object holds, or is about to get, anything that the disk does not have. */
  get isAheadOfDisk(): boolean {
    return !this.isSaved || this.#sending.size > 0 || this.uploads.isBusy;
  }

  /** Once its first message is on its way, a draft belongs to the thread that this will make. */
  belongsTo(id: string | null): boolean {
    return this.#id === id && (id !== null || this.#sending.size === 0);
  }

  async load(): Promise<void> {
    if (!this.#loaded) await this.#order.run(() => this.#readOnce());
  }

  /** For when the main process has changed the draft, as Erase does if it holds an erased prompt. */
  async reload(): Promise<void> {
    await this.edit({
      unsent: undefined,
      ...(await this.#order.run(() => call('drafts.get', { id: this.#id }))),
    });
  }

  /** Shows the change at once, and saves it. */
  edit(change: Partial<Draft>): Promise<boolean> {
    this.#edits++;
    this.set({ draft: { ...this.state.draft, ...change } });
    return this.save();
  }

  /** For a prompt that the user asked to edit. What was typed waits beside the composer. */
  takeUp(prompt: Prompt): Promise<boolean> {
    return this.edit(withTakenUp(this.state.draft, prompt));
  }

  /** For a prompt that was not delivered. It waits beside the composer if that is in use. */
  takeBack(prompt: Prompt): Promise<boolean> {
    return this.edit(withReturned(this.state.draft, prompt));
  }

  /** Shows what another window has saved, unless this one has something newer. */
  follow(draft: Draft): void {
    if (this.#loaded && this.isSaved && this.#sending.size === 0) this.set({ draft });
  }

  /** For when the thread is free again, and a refusal for being busy no longer holds. */
  clearBusyError(): void {
    if (this.state.sendError?.code === 'busy') this.set({ sendError: null });
  }

  setOptions(options: Draft['options']): void {
    void this.edit({ options: { ...this.state.draft.options, ...options } });
  }

  /** Writes now, without waiting for its turn: a window that is closing runs no later task. */
  flush(): void {
    if (this.#loaded && !this.isSaved) toastOnError(this.#write());
  }

  /** Empties the draft at once. If the message is refused, puts it back and resolves to false. */
  async send(pendingOptions: Promise<TurnOptions>): Promise<boolean> {
    const prompt = this.state.draft;
    this.#sending.add(prompt);
    this.set({ draft: { ...prompt, text: '', attachments: [] }, sendError: null });
    try {
      const options = await pendingOptions;
      await this.#order.run(() => this.#deliver(prompt, options));
      return true;
    } catch (error) {
      this.#sending.delete(prompt);
      void this.takeBack(prompt);
      this.set({ sendError: toFailure(error) });
      return false;
    }
  }

  async #deliver(prompt: Prompt, options: TurnOptions): Promise<void> {
    const id = this.#id;
    const { thread_id } = await call('turns.send', { id, ...toRequest(prompt, options) });
    this.#sending.delete(prompt);
    this.#id = thread_id;
    // From here on the thread keeps its own agent, mode and effort, whatever the defaults become.
    const { agent, mode, effort } = options;
    void this.edit({ options: { agent, mode, effort, ...this.state.draft.options } });
    // Not awaited: the message is sent, so a failure to clear its old copy must not put it back.
    if (id === null && this.#loaded) toastOnError(call('drafts.save', { id, draft: EMPTY_DRAFT }));
  }

  async #trySave(): Promise<boolean> {
    try {
      // A saved draft that could not be read must not be overwritten.
      await this.#readOnce();
      await this.#write();
      this.set({ saveError: null });
      return true;
    } catch (error) {
      this.set({ saveError: messageOf(error) });
      return false;
    }
  }

  /** Keeps whatever was typed or chosen while the saved draft was being read. */
  async #readOnce(): Promise<void> {
    if (this.#loaded) return;
    const saved = await call('drafts.get', { id: this.#id });
    this.#loaded = true;
    this.set({ draft: joinDrafts(saved, this.state.draft) });
  }

  async #write(): Promise<void> {
    const edits = this.#edits;
    const draft = [...this.#sending].reduce(withReturned, this.state.draft);
    await call('drafts.save', { id: this.#id, draft });
    this.#savedEdits = edits;
  }
}
