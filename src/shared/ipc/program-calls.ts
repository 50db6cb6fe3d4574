import { z } from 'zod';
import { ThreadId } from '../ids.ts';
import type { StyledText } from '../log/styles.ts';
import type { ProgramInfo } from '../programs.ts';
import { TurnOptions } from '../prompt.ts';
import { returns } from './call.ts';

const OfThread = z.object({ id: ThreadId });
const OfProgram = OfThread.extend({ program: z.string() });

export const programCalls = {
  /** Oldest first. No push tells of a change of ports. */
  'programs.list': returns<ProgramInfo[]>()(OfThread),
  /** Its end, or null if it is still as it was at the `known` revision. */
  'programs.log': returns<(StyledText & { revision: number; is_cut: boolean }) | null>()(
    OfProgram.extend({ known: z.int().optional() }),
  ),
  /** A null id starts a thread. */
  'programs.start': returns<{ thread_id: string }>()(
    z.object({ id: ThreadId.nullable(), command: z.string().trim().min(1), options: TurnOptions }),
  ),
  /** With no program, all of the thread's. */
  'programs.stop': returns()(OfProgram.partial({ program: true })),
  'programs.sendToBackground': returns()(OfThread),
};

export interface ProgramPush {
  type: 'programs.changed';
  id: string;
}
