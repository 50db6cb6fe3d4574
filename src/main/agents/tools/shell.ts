import { basename } from 'node:path';
import { z } from 'zod';
import { runCommand, SHELL, type CommandHost } from '../../workspace/processes/run-command.ts';
import { defineTool } from './tool.ts';

const DEFAULT_SECONDS = 120;
const MOST_SECONDS = 3600;

export const shellTool = (host: CommandHost, folder: string) =>
  defineTool({
    name: 'shell',
    description: `Run a command with ${basename(SHELL)} in the project folder. It gets no input, and each call starts afresh.`,
    input: z.object({
      command: z.string().min(1),
      timeout_seconds: z.int().min(1).max(MOST_SECONDS).optional().describe(`${DEFAULT_SECONDS} by default`),
    }),
    target: ({ command }) => command,
    async run({ command, timeout_seconds: timeoutSeconds = DEFAULT_SECONDS }, turn) {
      await turn.approve('shell', { kind: 'command', command, folder });
      await turn.beforeChanges();
      return runCommand(
        host,
        { command, folder, timeoutSeconds, endingInOutput: true },
        { signal: turn.signal, onOutput: (delta) => turn.show({ type: 'output', delta }) },
      );
    },
  });
