// A thread as the window, the CLI and the API see it.
import { z } from 'zod';
import { Attachment, type Usage } from './log/content.ts';
import type { ThreadEvent } from './log/events.ts';

export const Thread = z.object({
  id: z.string(),
  user_id: z.string(),
  agent: z.string(),
  client_thread_id: z.string().nullable(),
  title: z.string(),
  created_at: z.string(),
  updated_at: z.string(),
  message_count: z.int(),
  session_id: z.string().nullable(),
  forked_from: z.string().nullable(),
  pinned: z.boolean(),
  archived: z.boolean(),
  project: z.string().nullable(),
  /** The root of its own git worktree, if it works in one. It stays while that is removed. */
  worktree: z.string().nullable(),
  /** Why the thread cannot be written to, if it cannot. */
  read_only: z.string().nullable(),
});
export type Thread = z.infer<typeof Thread>;

export interface ThreadList {
  items: Thread[];
  next_cursor: string | null;
}

export interface ThreadDetail extends Thread {
  /** Changes on rewind, undo and Erase: pages read under another revision are out of date. */
  revision: number;
  /** Changes when anything is erased from it, also in place, as a copy of another thread's text is. */
  edition: string;
  last_seq: number;
  /** Where its files are: the project, or the project's counterpart in its worktree. */
  folder: string | null;
  /** It is a fork of a thread that worked in a worktree, and has yet to choose where it works. */
  inherits_worktree: boolean;
  turn_count: number;
  /** Whether Erase has anything to remove. */
  has_rewinds: boolean;
  /** The model of the latest turn that used one. */
  model: string | null;
  /** What was last chosen for the thread's agent, if that is an external one. */
  agent_options?: Record<string, string>;
  /** The latest visible reply's usage, which says how full the context is. */
  last_usage: Usage | null;
  /** All that was spent, rewound turns too. */
  spent: { input_tokens: number; output_tokens: number; cost_usd: number };
}

/**
 * Stands for what could not be read: an event that only a newer Clew knows, or a run of damaged lines,
 * whose `seq` lies between those of its neighbours.
 */
export interface UnreadLine {
  type: 'unknown' | 'damaged';
  seq: number;
}

/** A visible event, and the turn it belongs to (0 before the first). */
export type Entry = (ThreadEvent | UnreadLine) & { turn: number };

export const PageAnchor = z.union([
  z.literal('end'),
  z.object({ before: z.number() }),
  z.object({ after: z.number() }),
  z.object({ around: z.number() }),
  /** From that turn's prompt on. */
  z.object({ turn: z.int().positive() }),
]);
export type PageAnchor = z.infer<typeof PageAnchor>;

export interface Page {
  /** Oldest first. */
  entries: Entry[];
  has_older: boolean;
  has_newer: boolean;
  revision: number;
}

/** A message as the CLI and the API give it. Its text is never cut. */
export const PublicMessage = z.object({
  id: z.string(),
  thread_id: z.string(),
  seq: z.int(),
  role: z.enum(['user', 'assistant', 'tool', 'system']),
  text: z.string(),
  created_at: z.string(),
  session_id: z.string().nullable(),
  attachments: z.array(Attachment),
  turn: z.int(),
  /** The agent of a user message; the tool of a tool message. */
  name: z.string().optional(),
  target: z.string().optional(),
  interrupted: z.literal(true).optional(),
});
export type PublicMessage = z.infer<typeof PublicMessage>;
