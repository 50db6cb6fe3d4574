import type { Clock } from '../../shared/clock.ts';
import type { BlobStore } from '../blobs/blob-store.ts';
import type { Checkpoints } from '../checkpoints/checkpoints.ts';
import type { DraftStore } from '../drafts/draft-store.ts';
import type { Journal } from '../journal/journal.ts';
import type { MemoryStore } from '../memory/memory-store.ts';
import type { Picker } from '../picker/picker.ts';
import type { ReceiptStore } from '../receipts/receipt-store.ts';
import type { SessionStore } from '../sessions/session-store.ts';
import type { SuggestionStore } from '../suggestions/suggestion-store.ts';
import type { ThreadStore } from '../threads/thread-store.ts';
import type { Transcripts } from './fork/transcripts.ts';

/** The methods of a class whose instance may live in a worker thread. */
export type Service<T> = Pick<T, keyof T>;

/** What the use cases work on. */
export interface Stores {
  clock: Clock;
  threads: ThreadStore;
  blobs: BlobStore;
  sessions: SessionStore;
  drafts: DraftStore;
  journal: Journal;
  memory: MemoryStore;
  suggestions: SuggestionStore;
  receipts: ReceiptStore;
  picker: Service<Picker>;
  checkpoints: Service<Checkpoints>;
  transcripts: Service<Transcripts>;
  /** For the locks of worktrees. */
  locksFolder: string;
}
