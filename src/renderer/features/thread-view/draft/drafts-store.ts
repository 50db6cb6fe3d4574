import { Serial } from '../../../../shared/serial.ts';
import { toast } from '../../../ui/toasts/toast-store.ts';
import { Store } from '../store.ts';
import { ThreadDraft } from './thread-draft.ts';

export interface DraftsState {
  /** The draft in the composer. */
  current: ThreadDraft;
  /** Counts requests to put the cursor in the composer. */
  focusRequests: number;
}

async function saveOrWarn(draft: ThreadDraft): Promise<void> {
  if (draft.isSaved || (await draft.save())) return;
  toast({
    thread: null,
    text: 'The draft that you left is not saved. It is kept until this window closes.',
    details: [draft.state.saveError ?? ''],
    failed: true,
  });
}

/** A view's drafts: the one in its composer, and those it has left that are not yet safe on disk. */
export class DraftsStore extends Store<DraftsState> {
  readonly #order: Serial;
  #left: ThreadDraft[] = [];

  constructor() {
    const order = new Serial();
    super({ current: new ThreadDraft(null, order), focusRequests: 0 });
    this.#order = order;
  }

  get current(): ThreadDraft {
    return this.state.current;
  }

  /** Puts that thread's draft in the composer at once, and resolves when its saved text has been read. */
  async open(id: string | null): Promise<void> {
    const previous = this.current;
    if (!previous.belongsTo(id)) {
      // Any other draft is read again, since another window may have changed it.
      const kept = [previous, ...this.#left].filter((draft) => draft.isAheadOfDisk);
      const next = kept.find((draft) => draft.belongsTo(id)) ?? new ThreadDraft(id, this.#order);
      this.#left = kept.filter((draft) => draft !== next);
      this.set({ current: next });
      void saveOrWarn(previous);
    }
    await this.current.load();
  }

  focusComposer(): void {
    this.set({ focusRequests: this.state.focusRequests + 1 });
  }

  flush(): void {
    for (const draft of [...this.#left, this.current]) draft.flush();
  }
}
