import type { programCalls } from '../../../shared/ipc/program-calls.ts';
import { KIB } from '../../../shared/limits.ts';
import type { HandlerFactory } from './handlers.ts';

const SHOWN_CHARACTERS = 64 * KIB;

export const programHandlers: HandlerFactory<typeof programCalls> = ({ home, viewers }) => {
  const { programs } = home;
  programs.on('changed', (id) => viewers.toAll({ type: 'programs.changed', id }));

  return {
    'programs.list': ({ id }) => Promise.all(programs.of(id).map((program) => program.describe())),
    'programs.log': ({ id, program, known }) => {
      const { log } = programs.find(id, program);
      if (log.revision === known) return null;
      const tail = log.tail(SHOWN_CHARACTERS);
      return { ...tail, revision: log.revision, is_cut: tail.text.length < log.length };
    },
    'programs.start': async ({ id, command, options }) => {
      const { startProgram } = await import('../../conversation/start-program.ts');
      return { thread_id: await startProgram(home, id, command, options) };
    },
    'programs.stop': ({ id, program }) =>
      program === undefined ? programs.stopAll('user', id) : programs.find(id, program).stop('user'),
    'programs.sendToBackground': ({ id }) => programs.sendToBackground(id),
  };
};
