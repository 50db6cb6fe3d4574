import { messageOf } from '../../../../shared/errors.ts';
import type { CommitResult, Hunk, ReviewFile, Selection } from '../../../../shared/review.ts';
import { call } from '../../../bridge/client.ts';
import { Store } from '../../thread-view/index.ts';
import type { ChangesStore } from './changes-store.ts';
import { hasHunk, selectionOf, toggleHunk, type FileChoice, type Ticked } from './choice.logic.ts';
import type { ReviewDraftStore } from './draft-store.ts';

export interface CommitState {
  /** While the form is open, files and hunks have ticks. */
  open: boolean;
  choices: ReadonlyMap<string, FileChoice>;
  running: boolean;
  /** What git or a hook said when the last try failed. */
  refusal: string | null;
  /** The message is to be given the focus, as soon as it is drawn. */
  wantsFocus: boolean;
}

/** The commit that is being put together. */
export class CommitStore extends Store<CommitState> {
  readonly #changes: ChangesStore;
  readonly #draft: ReviewDraftStore;

  constructor(changes: ChangesStore, draft: ReviewDraftStore) {
    super({ open: false, choices: new Map(), running: false, refusal: null, wantsFocus: false });
    this.#changes = changes;
    this.#draft = draft;
  }

  get selections(): Selection[] {
    return this.#files.flatMap((file) => this.#selectionOf(file) ?? []);
  }

  get partlyChosen(): string[] {
    return [...this.state.choices].flatMap(([path, choice]) => (choice === 'whole' ? [] : path));
  }

  get #files(): ReviewFile[] {
    return this.#changes.state.review?.files ?? [];
  }

  tickOf(file: ReviewFile, hunk?: number): Ticked {
    if (hunk !== undefined) return hasHunk(this.state.choices.get(file.path), this.#hunksOf(file)[hunk]);
    const selection = this.#selectionOf(file);
    return selection?.hunks ? 'mixed' : !!selection;
  }

  /** Begins with the files that are listed now. One that turns up later has not been seen, and is not ticked. */
  open(): void {
    if (!this.state.open) this.#choose(this.#files.filter(({ doubt }) => !doubt));
    this.set({ wantsFocus: true });
  }

  tookFocus(): void {
    this.set({ wantsFocus: false });
  }

  close(): void {
    if (!this.state.running) this.set({ open: false, choices: new Map(), refusal: null });
  }

  chooseAll(all: boolean): void {
    this.#choose(all ? this.#files : []);
  }

  toggle(file: ReviewFile, hunk?: number): void {
    const choices = new Map(this.state.choices);
    const whole = this.tickOf(file) === true ? undefined : 'whole';
    const choice = hunk === undefined ? whole : toggleHunk(choices.get(file.path), this.#hunksOf(file), hunk);
    if (choice) choices.set(file.path, choice);
    else choices.delete(file.path);
    this.set({ open: true, choices });
  }

  /** Resolves to the commit, if one was made. Otherwise the message and the ticks stay. */
  async run(): Promise<(CommitResult & { committed: true }) | undefined> {
    const [{ message }, selections] = [this.#draft.state, this.selections];
    if (this.state.running || selections.length === 0 || message.trim() === '') return undefined;
    this.set({ running: true, refusal: null });
    const result = await call('review.commit', { ...this.#changes.target, selections, message }).catch(
      (error: unknown): CommitResult => ({ committed: false, output: messageOf(error) }),
    );
    // A hook may have changed files, whether or not it let the commit pass.
    await this.#changes.refresh();
    this.set({ running: false, refusal: result.committed ? null : result.output });
    if (!result.committed) return undefined;
    if (this.#draft.state.message === message) this.#draft.setMessage('');
    this.close();
    return result;
  }

  stop(): Promise<void> {
    return call('review.stopCommit', { id: this.#changes.target.id });
  }

  #choose(files: ReviewFile[]): void {
    this.set({ open: true, choices: new Map(files.map(({ path }) => [path, 'whole'])) });
  }

  #hunksOf(file: ReviewFile): Hunk[] {
    const body = this.#changes.bodyOf(file);
    return 'why' in body ? [] : body.diff.hunks;
  }

  #selectionOf(file: ReviewFile): Selection | undefined {
    return selectionOf(file, this.state.choices.get(file.path), this.#hunksOf(file));
  }
}
