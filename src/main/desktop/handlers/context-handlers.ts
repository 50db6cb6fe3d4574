import { ClewError } from '../../../shared/errors.ts';
import type { contextCalls } from '../../../shared/ipc/context-calls.ts';
import { carryConversation, carryCost } from '../../conversation/fork/carry.ts';
import { unansweredPrompt } from '../../conversation/fork/unanswered-prompt.ts';
import { listReaders } from '../../conversation/excerpts.ts';
import type { HandlerFactory } from './handlers.ts';

export const contextHandlers: HandlerFactory<typeof contextCalls> = ({ home, viewers }) => {
  const { threads, turns } = home;
  return {
    'context.summarise': async ({ id, options, focus }) => {
      const { session_id, error } = await (await turns.summarise(id, options, viewers.sender, focus)).done;
      // A turn that was queued behind it shows its own failure.
      if (error && session_id === null) throw new ClewError(error.code, error.message);
    },
    'context.declineFork': ({ id }) => turns.declineFork(id),
    'context.takeFork': async ({ id }) => {
      turns.stop(id);
      await turns.running(id)?.done;
    },
    'context.unanswered': ({ id, through_seq }) =>
      threads.read(id, (thread) => unansweredPrompt(thread, through_seq)),
    'context.carryCost': ({ id }) => carryCost(home, id),
    'context.carry': ({ id }) => carryConversation(home, id),
    'context.titleOf': ({ id, user_id }) =>
      threads.exists(id)
        ? threads.peek(id, ({ thread }) => (thread.user_id === user_id ? { title: thread.title } : null))
        : null,
    'context.readers': ({ id }) => listReaders(home, id),
  };
};
