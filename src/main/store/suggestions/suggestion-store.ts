// The follow-ups that agents have suggested to each owner, and which of them were decided.
import { join } from 'node:path';
import { z } from 'zod';
import type { Clock } from '../../../shared/clock.ts';
import { ClewError } from '../../../shared/errors.ts';
import type { Origin } from '../../../shared/memory.ts';
import { Suggestion, SUGGESTION_LIMITS } from '../../../shared/suggestions.ts';
import { foldText } from '../../../shared/text.ts';
import { sha256 } from '../../disk/sha256.ts';
import { OwnerFiles, takeOut } from '../settings/owner-files.ts';
import { newId } from '../threads/thread-store.ts';

/** Only a hash stays of a decided suggestion, so its words can go with the thread they came from. */
const Decided = z.object({
  fingerprint: z.string(),
  decision: z.enum(['accepted', 'dismissed']),
  decided_at: z.string(),
});
type Decided = z.infer<typeof Decided>;

const SuggestionFile = z.object({
  version: z.literal(1),
  user_id: z.string(),
  enabled: z.boolean(),
  waiting: z.array(Suggestion),
  decided: z.array(Decided),
});
type SuggestionFile = z.infer<typeof SuggestionFile>;

/** The same for titles that differ only in case, accents, spacing or punctuation. */
const fingerprintOf = (title: string) =>
  sha256(
    foldText(title)
      .replace(/[\s\p{P}]+/gu, ' ')
      .trim(),
  );

export const noSuchSuggestion = () => new ClewError('not_found', 'There is no such suggestion.');

export class SuggestionStore {
  readonly #files: OwnerFiles<SuggestionFile>;
  readonly #clock: Clock;

  constructor(folder: string, locksFolder: string, clock: Clock) {
    const empty = (user_id: string): SuggestionFile => ({
      version: 1,
      user_id,
      enabled: false,
      waiting: [],
      decided: [],
    });
    this.#files = new OwnerFiles(folder, join(locksFolder, 'suggestions'), SuggestionFile, empty);
    this.#clock = clock;
  }

  read(owner: string): Pick<SuggestionFile, 'enabled' | 'waiting'> {
    const { enabled, waiting } = this.#files.read(owner);
    return { enabled, waiting };
  }

  async setEnabled(owner: string, enabled: boolean): Promise<void> {
    await this.#files.change(owner, (file) => (file.enabled = enabled));
  }

  suggest(
    owner: string,
    { title, reason }: Pick<Suggestion, 'title' | 'reason'>,
    origin: Origin,
  ): Promise<'added' | 'waiting' | 'dismissed'> {
    const fingerprint = fingerprintOf(title);
    return this.#files.change(owner, ({ enabled, waiting, decided }) => {
      if (!enabled) throw new ClewError('unavailable', 'Suggestions are turned off.');
      if (decided.some((one) => one.fingerprint === fingerprint && one.decision === 'dismissed'))
        return 'dismissed';
      if (waiting.some((one) => fingerprintOf(one.title) === fingerprint)) return 'waiting';
      if (waiting.length >= SUGGESTION_LIMITS.waiting) {
        throw new ClewError(
          'limit',
          `${SUGGESTION_LIMITS.waiting} suggestions are waiting already, the most there can be.`,
        );
      }
      waiting.push({ id: newId(), title, reason, ...origin, created_at: this.#clock.now().toISOString() });
      return 'added';
    });
  }

  decide(owner: string, id: string, decision: Decided['decision']): Promise<void> {
    return this.#files.change(owner, ({ waiting, decided }) => {
      const [suggestion] = takeOut(waiting, (candidate) => candidate.id === id);
      if (!suggestion) throw noSuchSuggestion();
      decided.push({
        fingerprint: fingerprintOf(suggestion.title),
        decision,
        decided_at: this.#clock.now().toISOString(),
      });
    });
  }

  removeWaiting(owner: string, matches: (suggestion: Suggestion) => boolean): Promise<number> {
    return this.#files.prune(({ waiting }) => takeOut(waiting, matches).length, { owner });
  }

  /** Those undecided since before the time, and those decided before it. */
  removeOlder(time: number, dryRun: boolean): Promise<number> {
    return this.#files.prune(
      ({ waiting, decided }) =>
        takeOut(waiting, ({ created_at }) => Date.parse(created_at) <= time).length +
        takeOut(decided, ({ decided_at }) => Date.parse(decided_at) <= time).length,
      { dryRun },
    );
  }
}
