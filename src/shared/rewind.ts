import { z } from 'zod';
import { CommitId, Seq } from './ids.ts';
import type { FileChange } from './log/content.ts';
import { RewindScope } from './log/events.ts';
import type { Prompt } from './prompt.ts';

export interface CheckpointRow {
  turn: number;
  prompt_seq: number;
  /** The prompt's first line or so. */
  prompt: string;
  created_at: string;
}

/** What a rewind to a checkpoint would take back. */
export interface ChangeSummary {
  files: number;
  added: number;
  deleted: number;
}

export interface NotRestored {
  path: string;
  reason: string;
}

const Version = z.object({ id: CommitId, mode: z.int() }).nullable();

/** Two stored versions of a file, from which its diff is made on demand. */
export const FileVersions = z.object({ root: z.string(), path: z.string(), from: Version, to: Version });
export type FileVersions = z.infer<typeof FileVersions>;

/** A change that a rewind takes back: it removes an `added` file and restores any other. */
export interface PlannedChange extends FileChange {
  /** `command`: it changed while one ran, and a person's save at that moment looks the same. `others`: at least in part. */
  by: 'thread' | 'command' | 'others';
  versions: FileVersions;
}

/** `merged`: the thread's lines go back and someone else's stay. `rename`: its other end stays. */
export type KeptBecause = 'conflict' | 'unsure' | 'rename' | 'chosen' | 'merged' | 'others';

/** A file that will still differ from the checkpoint, and how. */
export interface KeptFile extends FileChange {
  because: KeptBecause;
  versions: FileVersions;
}

/** A path is from the checkpoint's root. It is a full path if the thread has since worked in another folder. */
export interface FilesPreview {
  changes: PlannedChange[];
  /** Those that hold work of the thread's come first. */
  kept: KeptFile[];
  not_restored: NotRestored[];
  /** What a rewind leaves as it is, such as a commit made since. */
  warnings: string[];
  /** Set if someone else has switched git branch since. */
  switched_branch: string | null;
}

export interface RewindPreview extends FilesPreview {
  /** What is rewound unless the user chooses. */
  scope: RewindScope;
  /** What can be chosen. An undo covers no more than its rewind did. */
  scopes: RewindScope[];
  /** Why the files cannot be rewound just now. */
  busy: string | null;
  /** By root. Passed back as `previewed`, it ensures that no other file is written. */
  digests: Record<string, string>;
}

export interface FilesReport {
  restored: string[];
  removed: string[];
  kept: NotRestored[];
  not_restored: NotRestored[];
  warnings: string[];
}

export const FileChoices = z.object({
  /** Also takes back what others changed. */
  exact: z.boolean().optional(),
  /** Paths of the preview to leave as they are. */
  keep: z.array(z.string()).optional(),
  /** Paths that the preview keeps, to take back all the same. */
  take: z.array(z.string()).optional(),
});
export type FileChoices = z.infer<typeof FileChoices>;

export const BranchId = z.string().regex(/^[1-9]\d*$/, 'A branch has a number for its id');

export interface BranchRow {
  id: string;
  /** The first turn that is its alone, and that turn's prompt. */
  from_turn: number;
  prompt: string;
  created_at: string;
  current: boolean;
}

/** The versions of a turn of the visible thread, which is the `index`th of them, from 1. */
export interface Switcher {
  turn: number;
  /** The versions part at a step of the turn, and not at its prompt. */
  at_step?: true;
  index: number;
  count: number;
  /** The branches to switch to. */
  previous: string | null;
  next: string | null;
}

export const RewindTarget = z.union([
  z.object({ branch: BranchId }),
  /** Before a turn or, with the `seq` of a tool's result, before that step of it. */
  z.object({ turn: z.int().positive(), step: Seq.optional() }),
  /** Before the rewind with that `seq`. */
  z.object({ undo: z.union([Seq, z.literal('latest')]) }),
]);
export type RewindTarget = z.infer<typeof RewindTarget>;

export const RewindRequest = z.intersection(
  RewindTarget,
  FileChoices.extend({
    scope: RewindScope.optional(),
    /** The revision in which the target was chosen; the rewind is refused under any other. */
    revision: z.int().optional(),
    previewed: z.record(z.string(), z.string()).optional(),
  }),
);
export type RewindRequest = z.infer<typeof RewindRequest>;

export interface RewindResult extends FilesReport {
  /** The rewind's own event, by which it can be undone. */
  seq: number;
  /** What was done, in a few words. */
  summary: string;
  /** The prompt of the turn returned to; null for a step, an undo or a switch. */
  prompt: (Prompt & { agent: string; model: string | null }) | null;
  scope: RewindScope;
}

/** What Delete or Erase would do to files that exist only in the thread's checkpoints. */
export interface RemovalPreview {
  /** Someone else's, which are moved to `folder`. */
  rescued: string[];
  folder: string;
  /** The thread's rewound work, and files that it deleted. */
  lost: string[];
  /** What goes with the thread's worktree. */
  unapplied?: UnappliedWork;
  /** Passed back with the removal, it ensures that nothing else goes. */
  digest: string;
}

/** What exists only in a thread's worktree. Paths start at its root. */
export interface UnappliedWork {
  files: string[];
  /** Changed there, and ignored or too large to be applied. */
  ignored: string[];
  /** Made there and then left, on no branch. Each is its short id and its subject. */
  commits: string[];
  /** The last branch that was made of it, which stays and may hold some of the files. */
  branch: string | null;
}
