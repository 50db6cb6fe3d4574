import type { Draft, Prompt } from '../../../shared/prompt.ts';
import type { Serial } from '../../../shared/serial.ts';
import { call } from '../../bridge/client.ts';
import { coalesce } from '../../bridge/coalesce.ts';
import { EMPTY_DRAFT, joinPrompts } from './draft.logic.ts';

/** One thread's draft. Work under way holds on to its keeper, so it is unaffected by a change of thread. */
export class DraftKeeper {
  /** Null until a first message has made the thread. */
  id: string | null;
  draft = EMPTY_DRAFT;
  /** Gone from the composer, but saved with the draft until the thread has them. */
  readonly sending = new Set<Prompt>();
  readonly loaded: Promise<void>;
  readonly save: () => Promise<void>;

  constructor(id: string | null, serial: Serial) {
    this.id = id;
    this.loaded = serial.run(async () => this.#adopt(await call('drafts.get', { id })));
    this.save = coalesce(() => {
      const draft = { ...this.draft, ...joinPrompts(...this.sending, this.draft) };
      return call('drafts.save', { id: this.id, draft });
    }, serial);
  }

  /** Keeps whatever was typed or chosen while the saved draft was being read. */
  #adopt(saved: Draft): void {
    this.draft = { ...joinPrompts(saved, this.draft), options: { ...saved.options, ...this.draft.options } };
  }
}
