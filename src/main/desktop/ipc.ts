// The one way in from a window. It checks the sender and the input, and returns failures as data.
import { ipcMain } from 'electron';
import type { z } from 'zod';
import { ClewError, toOutcome } from '../../shared/errors.ts';
import { CALL_CHANNEL } from '../../shared/ipc/channels.ts';
import { calls, type CallName, type InputOf } from '../../shared/ipc/contract.ts';
import { parseInput } from '../../shared/parse.ts';
import type { ErrorLog } from '../store/error-log/error-log.ts';
import type { Handlers } from './handlers/handlers.ts';
import { PAGE_URL } from './schemes.ts';
import type { Viewer, Viewers } from './viewers.ts';

const inputs: { [Name in CallName]: { input: z.ZodType<InputOf<Name>> } } = calls;
const isCall = (name: unknown): name is CallName => typeof name === 'string' && Object.hasOwn(calls, name);

export function answerCalls(
  handlers: { [Name in CallName]: Handlers[Name] },
  viewers: Viewers,
  errors: ErrorLog,
): void {
  function dispatch<Name extends CallName>(name: Name, input: InputOf<Name>, viewer: Viewer) {
    const handler: Handlers[Name] = handlers[name];
    return handler(input, viewer);
  }

  ipcMain.handle(CALL_CHANNEL, ({ sender, senderFrame }, name: unknown, input: unknown) =>
    toOutcome<unknown>(async () => {
      const viewer = viewers.of(sender);
      if (!viewer || senderFrame !== sender.mainFrame || !senderFrame.url.startsWith(PAGE_URL)) {
        throw new ClewError('invalid', "Only Clew's own page may call.");
      }
      if (!isCall(name)) throw new ClewError('invalid', 'There is no such call.');
      try {
        return await dispatch(name, parseInput<InputOf<CallName>>(inputs[name].input, input), viewer);
      } catch (error) {
        errors.recordIfInternal(`ipc ${name}`, error);
        throw error;
      } finally {
        // What happened before the answer must reach the page before it.
        viewer.flush();
      }
    }),
  );
}
