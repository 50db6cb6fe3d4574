// Each owner's notes, and the notes that agents have proposed to them.
import { join } from 'node:path';
import { z } from 'zod';
import type { Clock } from '../../../shared/clock.ts';
import { ClewError } from '../../../shared/errors.ts';
import {
  MEMORY_LIMITS,
  MemoryEntry,
  MemoryProposal,
  type MemoryChange,
  type NewMemory,
  type Origin,
} from '../../../shared/memory.ts';
import { foldText } from '../../../shared/text.ts';
import { OwnerFiles, takeOut } from '../settings/owner-files.ts';
import { newId } from '../threads/thread-store.ts';

const MemoryFile = z.object({
  version: z.literal(1),
  user_id: z.string(),
  enabled: z.boolean(),
  entries: z.array(MemoryEntry),
  proposals: z.array(MemoryProposal),
});
type MemoryFile = z.infer<typeof MemoryFile>;

const noSuch = (what: string) => new ClewError('not_found', `There is no such ${what}.`);

export class MemoryStore {
  readonly #files: OwnerFiles<MemoryFile>;
  readonly #clock: Clock;

  constructor(folder: string, locksFolder: string, clock: Clock) {
    const empty = (user_id: string): MemoryFile => ({
      version: 1,
      user_id,
      enabled: false,
      entries: [],
      proposals: [],
    });
    this.#files = new OwnerFiles(folder, join(locksFolder, 'memory'), MemoryFile, empty);
    this.#clock = clock;
  }

  /** The entries that have not expired: pinned first, then the latest changed. */
  read(owner: string): Pick<MemoryFile, 'enabled' | 'entries' | 'proposals'> {
    const { enabled, entries, proposals } = this.#files.read(owner);
    const current = entries.filter((entry) => !this.#hasExpired(entry));
    current.sort((a, b) => Number(b.pinned) - Number(a.pinned) || b.updated_at.localeCompare(a.updated_at));
    return { enabled, entries: current, proposals };
  }

  async setEnabled(owner: string, enabled: boolean): Promise<void> {
    await this.#files.change(owner, (file) => (file.enabled = enabled));
  }

  add(owner: string, note: NewMemory): Promise<MemoryEntry> {
    return this.#files.change(owner, (file) => this.#addTo(file, note, null));
  }

  update(owner: string, id: string, change: MemoryChange): Promise<MemoryEntry> {
    return this.#files.change(owner, ({ entries }) => {
      const entry = entries.find((candidate) => candidate.id === id && !this.#hasExpired(candidate));
      if (!entry) throw noSuch('note');
      this.#checkExpiry(change);
      const { text = entry.text, pinned = entry.pinned, expires_at = entry.expires_at } = change;
      return Object.assign(entry, { text, pinned, expires_at, updated_at: this.#clock.now().toISOString() });
    });
  }

  forget(owner: string, id: string): Promise<void> {
    return this.#files.change(owner, ({ entries }) => {
      if (takeOut(entries, (entry) => entry.id === id).length === 0) throw noSuch('note');
    });
  }

  /** False if the same words are remembered or waiting already. */
  propose(owner: string, text: string, origin: Origin): Promise<boolean> {
    return this.#files.change(owner, ({ enabled, entries, proposals }) => {
      if (!enabled) throw new ClewError('unavailable', 'Memory is turned off.');
      const known = [...entries.filter((entry) => !this.#hasExpired(entry)), ...proposals];
      if (known.some((note) => foldText(note.text) === foldText(text))) return false;
      if (proposals.length >= MEMORY_LIMITS.proposals) {
        throw new ClewError(
          'limit',
          `${MEMORY_LIMITS.proposals} proposals are waiting already, the most there can be.`,
        );
      }
      proposals.push({ id: newId(), text, ...origin, created_at: this.#clock.now().toISOString() });
      return true;
    });
  }

  accept(owner: string, id: string): Promise<MemoryEntry> {
    return this.#files.change(owner, (file) => {
      const [proposal] = takeOut(file.proposals, (candidate) => candidate.id === id);
      if (!proposal) throw noSuch('proposal');
      return this.#addTo(file, { text: proposal.text }, proposal.thread_id);
    });
  }

  reject(owner: string, id: string): Promise<void> {
    return this.#files.change(owner, ({ proposals }) => {
      if (takeOut(proposals, (proposal) => proposal.id === id).length === 0) throw noSuch('proposal');
    });
  }

  /** Affects only proposals, never an accepted entry. With no owner, it covers all owners. */
  removeProposals(
    matches: (proposal: MemoryProposal) => boolean,
    scope: { owner?: string; dryRun?: boolean },
  ): Promise<number> {
    return this.#files.prune(({ proposals }) => takeOut(proposals, matches).length, scope);
  }

  removeExpired(dryRun: boolean): Promise<number> {
    return this.#files.prune(({ entries }) => takeOut(entries, (entry) => this.#hasExpired(entry)).length, {
      dryRun,
    });
  }

  #addTo({ entries }: MemoryFile, note: NewMemory, thread_id: string | null): MemoryEntry {
    this.#checkExpiry(note);
    takeOut(entries, (entry) => this.#hasExpired(entry));
    if (entries.length >= MEMORY_LIMITS.entries) {
      throw new ClewError('limit', `Memory holds at most ${MEMORY_LIMITS.entries} notes. Forget one first.`);
    }
    const now = this.#clock.now().toISOString();
    const { text, pinned = false, expires_at = null } = note;
    const entry = { id: newId(), text, pinned, expires_at, created_at: now, updated_at: now, thread_id };
    entries.push(entry);
    return entry;
  }

  /** A mistyped date in the past would otherwise delete the note at once. */
  #checkExpiry({ expires_at = null }: MemoryChange): void {
    if (this.#hasExpired({ expires_at })) throw new ClewError('invalid', 'expires_at: That time has passed');
  }

  #hasExpired({ expires_at }: Pick<MemoryEntry, 'expires_at'>): boolean {
    return expires_at !== null && Date.parse(expires_at) <= this.#clock.now().getTime();
  }
}
