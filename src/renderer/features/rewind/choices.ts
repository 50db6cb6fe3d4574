// What the rewind dialog is opened with.
import type { BranchRow, CheckpointRow, RewindTarget } from '../../../shared/rewind.ts';
import type { TurnOptions } from '../../../shared/prompt.ts';
import type { ThreadDetail } from '../../../shared/thread.ts';

/** Somewhere to go: before a turn, a step or a rewind, or to a branch. */
export interface RewindOption {
  target: RewindTarget;
  label: string;
  created_at?: string;
  branch?: BranchRow;
  /** The message of the branch to show first. */
  seq?: number;
}

export interface RewindChoices {
  thread: ThreadDetail;
  /** The dialog's title, and the name of its button. */
  title: string;
  verb: string;
  /** Newest first, and turns before branches. */
  options: [RewindOption, ...RewindOption[]];
  /** Selected at first. */
  initial?: RewindTarget;
  /** Null if a turn's files can be rewound too. Otherwise the reason why not, which is empty if the user chose so. */
  chatOnly: string | null;
  /** The turn's prompt is sent again, with these options changed, and does not return to the composer. */
  resend?: Partial<TurnOptions>;
  /** Opens this dialog again, to undo what it did. */
  show: ShowChoices;
}

/** Opens the rewind dialog. */
export type ShowChoices = (choices: RewindChoices) => void;

export const keyOf = (target: RewindTarget): string => JSON.stringify(target);

export const turnOption = ({ turn, prompt, created_at }: CheckpointRow): RewindOption => ({
  target: { turn },
  label: prompt,
  created_at,
});

export const branchOption = (branch: BranchRow): RewindOption => ({
  target: { branch: branch.id },
  label: branch.prompt,
  created_at: branch.created_at,
  branch,
});
