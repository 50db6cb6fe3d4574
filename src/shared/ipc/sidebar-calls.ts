import { z } from 'zod';
import { ThreadId } from '../ids.ts';
import type { Outline } from '../outline.ts';
import { returns } from './call.ts';

export const OutlineRequest = z.object({
  user_id: z.string(),
  /** How many projects to list. */
  projects: z.int().positive(),
  /** How many threads to list beyond the usual number, by the group's key. */
  extra_rows: z.record(z.string(), z.int().nonnegative()),
  /** Threads to list however old they are, unless they are archived. */
  include: z.array(ThreadId),
});
export type OutlineRequest = z.infer<typeof OutlineRequest>;

/** What is checked out: a branch by its name, or a commit by the start of its id. */
export interface Head {
  kind: 'branch' | 'commit';
  name: string;
}

export const TurnOutcome = z.enum(['finished', 'failed']);
export type TurnOutcome = z.infer<typeof TurnOutcome>;

/** The threads that are busy other than with a turn of this process. */
export interface Activity {
  /** Another process runs their turn. */
  elsewhere: string[];
  /** They have background programs running. */
  programs: string[];
}

export type SidebarPush =
  /** A turn of the local user's ended by itself, and not because it was stopped. */
  { type: 'turn.outcome'; id: string; outcome: TurnOutcome } | ({ type: 'sidebar.activity' } & Activity);

export const sidebarCalls = {
  'sidebar.outline': returns<Outline>()(OutlineRequest),
  /** Has the activity pushed, and the outcome of any turn that a crash left open. */
  'sidebar.follow': returns()(z.undefined()),
  /** Fails, and says why, if the process that runs the turn does not stop it. */
  'turns.stopElsewhere': returns()(z.object({ id: ThreadId })),
  /** By folder. One that is gone, or in no repository, is left out. */
  'sidebar.heads': returns<Record<string, Head>>()(z.object({ folders: z.array(z.string()) })),
};
