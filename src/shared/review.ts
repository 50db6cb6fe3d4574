// Changes as review shows them. A diff is parsed once, below the view, and a selection of it makes a revert or a commit.
import { z } from 'zod';
import type { FileChange } from './log/content.ts';
import { FileVersions } from './rewind.ts';

export const ReviewScope = z.discriminatedUnion('kind', [
  /** The thread's own changes in one turn, by default its latest. */
  z.object({ kind: z.literal('turn'), turn: z.int().positive().optional() }),
  z.object({ kind: z.literal('thread') }),
  /** From HEAD to the files, whoever changed them, staged or not. */
  z.object({ kind: z.literal('uncommitted') }),
]);
export type ReviewScope = z.infer<typeof ReviewScope>;

/** The two sides of a file's diff. The view passes it back as it came, and never looks inside. */
export const Sides = FileVersions.omit({ root: true }).extend({
  old_path: z.string().optional(),
  /** The change is known to be the thread's alone. */
  own: z.boolean(),
  /** If it is one turn's, the `seq` of that turn's prompt. */
  since: z.int().optional(),
  /** The old side is as git stores it, and has yet to pass a filter. */
  filtered: z.literal(true).optional(),
});
export type Sides = z.infer<typeof Sides>;

export interface ReviewFile extends Pick<FileChange, 'added' | 'deleted'> {
  /** From the review's root, with forward slashes. */
  path: string;
  /** Set if it was renamed. */
  old_path?: string;
  change: FileChange['change'] | 'renamed';
  /**
   * Only `text` and `link` have hunks. `filtered`: git stores it through a program, such as LFS, that looking does not run.
   * `large`: too large to compare by lines.
   */
  kind: 'text' | 'link' | 'image' | 'binary' | 'large' | 'filtered';
  /** Set if its permissions changed, as in `{ from: '644', to: '755' }`. */
  mode?: { from: string; to: string };
  /** `unsure`: it may be someone else's change. `overlap`: someone else has edited the same lines, and that shows too. */
  doubt?: 'unsure' | 'overlap';
  /** Changes whenever the file does, and is the same in every scope: for the viewed mark. */
  content_id: string;
  /** Changes whenever the diff does: for keeping its hunks. */
  diff_id: string;
  sides: Sides;
}

export interface Repository {
  /** Null if HEAD is detached. */
  branch: string | null;
  /** An operation that the user must finish before a commit can be made here. */
  unfinished: 'merge' | 'rebase' | 'cherry-pick' | 'revert' | null;
}

export interface Review {
  /** The folder that paths start from. */
  root: string;
  /** The turn that is shown, in that scope. */
  turn: number | null;
  /** In order of path. */
  files: ReviewFile[];
  /** Null outside git, where nothing is uncommitted and nothing can be committed. */
  repository: Repository | null;
  /** What the list lacks, and why. */
  notes: string[];
}

export interface HunkLine {
  kind: 'added' | 'deleted' | 'same';
  /** Without its line ending. */
  text: string;
  /** Absent for a plain line feed. */
  ending?: 'crlf' | 'none';
}

export interface Hunk {
  /** The numbers of its first line on each side, from 1. On a side where it has none, of the line that follows. */
  old_start: number;
  new_start: number;
  /** The function or section that it is in, if git finds one. */
  heading: string;
  /** With up to three unchanged lines at each end. */
  lines: HunkLine[];
}

export interface FileDiff {
  hunks: Hunk[];
  /** How many lines the new side has, so that the view knows what follows the last hunk. */
  line_count: number;
  /** Each side's size in bytes, or null where there is no file. */
  old_bytes: number | null;
  new_bytes: number | null;
}

/** A whole file, with its name and permissions, or those of its hunks that have these indexes. */
export const Selection = z.object({ sides: Sides, hunks: z.array(z.int().nonnegative()).min(1).optional() });
export type Selection = z.infer<typeof Selection>;

export interface Reverted {
  /** Its event in the log, by which it is undone. */
  seq: number;
  /** What was done, in a few words. */
  summary: string;
}

/** `output` is what git and the hooks printed. `warning` is what the user must know of a commit that was made. */
export type CommitResult =
  | { committed: true; commit: string; branch: string | null; output: string; warning?: string }
  | { committed: false; output: string };

/** Each is a command line, which no shell reads. Empty, it is whichever is found. */
export const EditorSettings = z.looseObject({
  editor: z.string().default(''),
  terminal: z.string().default(''),
});
export type EditorSettings = z.infer<typeof EditorSettings>;
