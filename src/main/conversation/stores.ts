import type { Clock } from '../../shared/clock.ts';
import type { BlobStore } from '../store/blobs/blob-store.ts';
import type { Checkpoints } from '../workspace/checkpoints/checkpoints.ts';
import type { DraftStore } from '../store/drafts/draft-store.ts';
import type { Journal } from '../store/journal/journal.ts';
import type { MemoryStore } from '../store/memory/memory-store.ts';
import type { Picker } from '../store/picker/picker.ts';
import type { ReceiptStore } from '../store/receipts/receipt-store.ts';
import type { SessionStore } from '../store/sessions/session-store.ts';
import type { SettingsStore } from '../store/settings/settings-store.ts';
import type { SuggestionStore } from '../store/suggestions/suggestion-store.ts';
import type { ThreadStore } from '../store/threads/thread-store.ts';
import type { Programs } from '../workspace/processes/programs.ts';
import type { Sandboxes } from '../workspace/sandbox/sandboxes.ts';
import type { CommandHost } from '../workspace/processes/run-command.ts';
import type { KnownSecrets } from '../workspace/secrets/known-secrets.ts';
import type { Worktrees } from '../workspace/worktrees/worktrees.ts';
import type { Transcripts } from './fork/transcripts.ts';

/** The methods of a class whose instance may live in a worker thread. */
export type Service<T> = Pick<T, keyof T>;

export interface AllStores {
  clock: Clock;
  settings: SettingsStore;
  threads: ThreadStore;
  blobs: BlobStore;
  sessions: SessionStore;
  drafts: DraftStore;
  journal: Journal;
  memory: MemoryStore;
  suggestions: SuggestionStore;
  receipts: ReceiptStore;
  programs: Programs;
  picker: Service<Picker>;
  checkpoints: Service<Checkpoints>;
  transcripts: Service<Transcripts>;
  secrets: KnownSecrets;
  sandboxes: Sandboxes;
  worktrees: Worktrees;
  commandHost: CommandHost;
  /** For locks that belong to no one store. */
  locksFolder: string;
  /** Clew's own, which are outside every workspace. */
  ownFolders: string[];
  userHome: string;
  /** The user's own folder of Claude Code's settings. */
  claudeFolder: string;
  cacheFolder: string;
}

/** A use case names the stores that it works on, and can reach no other. */
export type Stores<Name extends keyof AllStores> = Pick<AllStores, Name>;

/** What it takes to lock a thread, which first closes a turn that a crash left open. */
export type Recovery = 'threads' | 'sessions' | 'checkpoints' | 'locksFolder';

/** Every store that can hold something of a thread. */
export type ThreadHolders = Omit<
  AllStores,
  'receipts' | 'commandHost' | 'secrets' | 'settings' | 'ownFolders' | 'userHome' | 'claudeFolder'
>;
