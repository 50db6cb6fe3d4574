// An attempt's two views of its thread's background programs: where its commands go on, and what its agent may see.
import type { NewEvent } from '../../../../shared/log/events.ts';
import type { ThreadPrograms } from '../../../agents/agent.ts';
import type { Origin } from '../../../workspace/processes/program.ts';
import type { ProgramKeeper } from '../../../workspace/processes/programs.ts';
import type { Stores } from '../../stores.ts';
import type { Protection } from '../gate/protection.ts';
import type { Sender } from '../sender.ts';

export const programKeeper = (
  { programs, threads }: Stores<'programs' | 'threads'>,
  origin: Origin,
  protection: Protection | undefined,
): ProgramKeeper =>
  programs.keeperFor(origin, async () => {
    const endStep = await protection?.beginProgram();
    // Retention leaves a thread that is open.
    const open = threads.holdOpen(origin.thread);
    return async () => {
      open?.release();
      await endStep?.();
    };
  });

export const threadPrograms = (
  { programs }: Stores<'programs'>,
  thread: string,
  { remote }: Sender,
  save: (event: NewEvent) => Promise<void>,
): ThreadPrograms => ({
  granted: !remote || remote.tools.includes('shell'),
  list: () => programs.of(thread),
  find: (id) => programs.find(thread, id),
  saveEnded: () => programs.saveEnded(thread, save),
});
