// The lines of a thread's log. docs/storage.md describes them, and every later release must read them.
import { z } from 'zod';
import { BlobHash, CommitId, Seq, ThreadId, Timestamp } from '../ids.ts';
import { ProgramEnd } from '../programs.ts';
import { FileChange, Usage } from './content.ts';
import { ContextSummary, ContextTrim } from './context.ts';
import { AgentSession, Plan } from './external.ts';
import { Import } from './import.ts';
import { EventBase, Message, SeqRanges } from './messages.ts';
import { Expansion, FolderInstructions, SkillUse } from './setup.ts';
import { Place } from './place.ts';
import { WorktreeEvent, WorktreeSetup } from './worktree.ts';

export const FORMAT_VERSION = 2;

/** All that is assumed of the header of a newer format. */
export const AnyHeader = z.object({ type: z.literal('thread'), version: z.int().positive() });

/** All that is assumed of an event of a newer format. */
export const AnyEvent = EventBase.extend({ type: z.string() });

export const Header = AnyHeader.extend({
  created_at: Timestamp,
  user_id: z.string(),
  agent: z.string(),
  client_thread_id: z.string().nullable(),
  forked_from: ThreadId.nullable(),
});
export type Header = z.infer<typeof Header>;

export const TurnStatus = z.enum(['completed', 'stopped', 'failed', 'interrupted']);
export type TurnStatus = z.infer<typeof TurnStatus>;

/** What the thread itself changed in an attempt. */
export const TurnChanges = z.object({
  /** The checkpoint's root. */
  worktree: z.string(),
  /** The prompt or the retry. In format 1 it is absent, and is the turn's prompt. */
  attempt_seq: Seq.optional(),
  /** Set if the attempt was rewound to before this step. */
  before_step: z.string().optional(),
  /** The first of `file_count` files. */
  files: z.array(FileChange),
  file_count: z.int(),
  /** The first of the files that may be someone else's, and how many there are. */
  unsure: z.object({ paths: z.array(z.string()), count: z.int() }).optional(),
});
export type TurnChanges = z.infer<typeof TurnChanges>;

export const TurnEnd = EventBase.extend({
  type: z.literal('turn_end'),
  status: TurnStatus,
  error: z.object({ code: z.string(), message: z.string() }).optional(),
  changes: TurnChanges.optional(),
  /** It completed in Plan mode, so its last reply is a plan to accept. */
  planned: z.literal(true).optional(),
});
export type TurnEnd = z.infer<typeof TurnEnd>;

/** Takes up again the turn that just ended unfinished. */
const TurnRetry = EventBase.extend({
  type: z.literal('turn_retry'),
  session_id: z.string(),
  model: z.string().nullable(),
  /** Absent in format 1. */
  place: Place.optional(),
});

/** The files as they were before an attempt: a commit, or the reason why there is none. */
export const Checkpoint = EventBase.extend({
  type: z.literal('checkpoint'),
  prompt_seq: Seq,
  worktree: z.string(),
  commit: CommitId.nullable(),
  error: z.string().optional(),
  /** Why only the file tools' changes are kept, and commands are unprotected. */
  partial: z.string().optional(),
  skipped: z.array(z.object({ path: z.string(), reason: z.string() })).optional(),
});
export type Checkpoint = z.infer<typeof Checkpoint>;

/** A snapshot failed during an attempt, so some of its changes may be missing from a rewind. */
const SnapshotFailure = EventBase.extend({ type: z.literal('snapshot_failure'), error: z.string() });

/** Later requests name this attachment and leave its content out. */
const AttachmentDrop = EventBase.extend({
  type: z.literal('attachment_drop'),
  hash: BlobHash,
  name: z.string(),
});

export const RewindScope = z.enum(['both', 'chat', 'files']);
export type RewindScope = z.infer<typeof RewindScope>;

const RestoredFolder = z.object({
  worktree: z.string(),
  undo_point: CommitId,
  restored: z.int(),
  removed: z.int(),
});
export type RestoredFolder = z.infer<typeof RestoredFolder>;

/** A rewind, or the undoing of one. From here on, only `visible`, this event and later ones show. */
export const Rewind = EventBase.extend({
  type: z.literal('rewind'),
  scope: RewindScope,
  visible: SeqRanges,
  /** What an undo shows again. */
  was_visible: SeqRanges,
  /** The turn that was returned to; absent on an undo. */
  to_turn: z.int().positive().optional(),
  /** The tool result whose step was returned to. */
  to_step: Seq.optional(),
  /** The branch that was switched to, by its first message. */
  to_branch: Seq.optional(),
  /** What it hid has been erased, so it cannot be undone. */
  erased: z.literal(true).optional(),
  undoes: Seq.optional(),
  /** What it undoes was an undo. */
  redo: z.literal(true).optional(),
  files: RestoredFolder.optional(),
  /** If the thread had worked in several folders. */
  other_files: z.array(RestoredFolder).optional(),
  /** Files that are no longer as the visible messages say, of which the model is told. */
  stale_files: z.array(z.string()).optional(),
});
export type Rewind = z.infer<typeof Rewind>;

/** Files that the user had Clew change, other than by a rewind. It hides nothing, and the model is told of it. */
export const Move = EventBase.extend({
  type: z.literal('move'),
  /** `apply`: a worktree's changes, into the project. `bring`: the project's, into the worktree. */
  reason: z.enum(['revert', 'apply', 'bring']),
  root: z.string(),
  undo_point: CommitId,
  /** The first of `file_count` files. */
  paths: z.array(z.string()),
  file_count: z.int(),
  /** Set if only this many hunks of them were reverted. */
  hunks: z.int().optional(),
  undoes: Seq.optional(),
  /** What it undoes was an undo. */
  redo: z.literal(true).optional(),
});
export type Move = z.infer<typeof Move>;

/** Ends a log that was rewritten without its hidden events, so that their `seq` is never used again. */
const Erase = EventBase.extend({ type: z.literal('erase') });

/** Raises the log's format version from here on, so that an old thread takes new kinds of event with no rewrite. */
const Format = EventBase.extend({ type: z.literal('format'), version: z.int().positive() });

/** A title that the model wrote for a prompt. It holds while that prompt is visible, and is erased with it. */
const GeneratedTitle = EventBase.extend({
  type: z.literal('generated_title'),
  prompt_seq: Seq,
  /** Empty if the reply held none. What it cost still counts. */
  title: z.string(),
  model: z.string(),
  usage: Usage.optional(),
});

// These describe the thread rather than the conversation, so a rewind does not take them back.
const Title = EventBase.extend({ type: z.literal('title'), title: z.string() });
const Pin = EventBase.extend({ type: z.literal('pin'), pinned: z.boolean() });
const Archive = EventBase.extend({ type: z.literal('archive'), archived: z.boolean() });
const Relink = EventBase.extend({ type: z.literal('relink'), project: z.string().nullable() });

export const ThreadEvent = z.discriminatedUnion('type', [
  Message,
  TurnEnd,
  TurnRetry,
  Checkpoint,
  SnapshotFailure,
  ContextTrim,
  ContextSummary,
  AttachmentDrop,
  Rewind,
  Move,
  Erase,
  Format,
  GeneratedTitle,
  Title,
  Pin,
  Archive,
  Relink,
  WorktreeEvent,
  WorktreeSetup,
  Import,
  ProgramEnd,
  AgentSession,
  Plan,
  Expansion,
  FolderInstructions,
  SkillUse,
]);
export type ThreadEvent = z.infer<typeof ThreadEvent>;

export type OmitFromEach<T, Key extends PropertyKey> = T extends unknown ? Omit<T, Key> : never;

/** An event before the log has numbered and dated it. */
export type NewEvent = OmitFromEach<ThreadEvent, 'seq' | 'at'>;
