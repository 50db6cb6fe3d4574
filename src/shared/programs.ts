// A command that goes on in the background of its thread.
import { z } from 'zod';
import { Seq } from './ids.ts';
import { EventBase } from './log/messages.ts';
import { Styles } from './log/styles.ts';

export const ProgramEnding = z.object({
  /** Null if it was killed, and if only what its command left behind was running. */
  exit_code: z.int().nullable(),
  /** Absent if it ended by itself. `clew` is a quit, a crash, or the end of `clew run`. */
  stopped_by: z.enum(['user', 'agent', 'clew']).optional(),
});
export type ProgramEnding = z.infer<typeof ProgramEnding>;

export const ProgramEnd = EventBase.extend({
  type: z.literal('program_end'),
  program: z.string(),
  command: z.string(),
  /** The prompt of the turn that started it. */
  prompt_seq: Seq,
  /** 0 if Clew was killed, and so did not see it end. */
  duration_ms: z.number(),
  ...ProgramEnding.shape,
  /** The last lines of its log. */
  output: z.string(),
  styles: Styles.optional(),
});
export type ProgramEnd = z.infer<typeof ProgramEnd>;

export interface ProgramInfo {
  id: string;
  command: string;
  started_at: string;
  /** Where the user reaches it, on localhost. */
  ports: number[];
  stopping: boolean;
  ended: (ProgramEnding & { duration_ms: number }) | null;
}

const STOPPED = {
  user: 'was stopped by the user',
  agent: 'was stopped by the agent',
  clew: 'ended with Clew',
};

/** The end of a sentence that begins with the program. */
export function describeEnding({ exit_code, stopped_by }: ProgramEnding): string {
  if (stopped_by) return STOPPED[stopped_by];
  return exit_code === null ? 'ended' : `exited with code ${exit_code}`;
}

/** The same for a command that the user ran. */
export function describeCommand(exitCode: number | null, program: string | undefined): string {
  if (exitCode === null)
    return program ? `went on in the background, as program ${program}` : 'was cut short';
  return `exited with ${exitCode}${program ? `, and left something running as program ${program}` : ''}`;
}
