import { z } from 'zod';

/** Exactly what a tool is about to do. */
export type Action = { kind: 'read'; path: string } | Effect;

/** An action that may change something. */
export type Effect =
  | { kind: 'edit'; path: string; diff: string }
  /** `typed`: by the user, after a `!`. */
  | { kind: 'command'; command: string; folder: string; typed?: true }
  /** A tool that Clew knows only by name: an MCP server's, or an external agent's. */
  | { kind: 'tool'; name: string; input: string }
  /** An external agent's plan, in Markdown, which it would go on to carry out. */
  | { kind: 'plan'; name: string; text: string };

/** Whether it can be allowed for the rest of a thread. No two edits or plans are the same. */
export const isRepeatable = ({ kind }: Effect): boolean => kind === 'command' || kind === 'tool';

export interface Approval {
  id: string;
  tool: string;
  action: Effect;
}

export const Decision = z.discriminatedUnion('choice', [
  z.object({ choice: z.literal('once') }),
  /** This very command or named tool, in this project, for the rest of the thread. */
  z.object({ choice: z.literal('thread') }),
  z.object({ choice: z.literal('deny'), reason: z.string().max(10_000) }),
]);
export type Decision = z.infer<typeof Decision>;
