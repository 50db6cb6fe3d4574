import { z } from 'zod';

/** Exactly what a tool is about to do. */
export type Action = { kind: 'read'; path: string } | Effect;

/** An action that may change something. */
export type Effect =
  | { kind: 'edit'; path: string; diff: string }
  /** `typed`: by the user, after a `!`. */
  | { kind: 'command'; command: string; folder: string; typed?: true }
  /** A tool that Clew knows only by name: an MCP server's, or an external agent's. */
  | { kind: 'tool'; name: string; input: string };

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
