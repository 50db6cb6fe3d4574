import { basename } from 'node:path';
import { z } from 'zod';
import { runCommand, type CommandHost } from '../../workspace/processes/run-command.ts';
import { SHELL } from '../../workspace/processes/shell.ts';
import { defineTool } from './tool.ts';

const DEFAULT_SECONDS = 120;
const MOST_SECONDS = 3600;
const UNSANDBOXED =
  'In Auto mode commands run in a sandbox: they write only to the project and /tmp, not to .git, and cannot read secrets. ' +
  'Set this only for a command that it has blocked, or must block, such as git commit. It asks the user.';

export const shellTool = (host: CommandHost, folder: string) =>
  defineTool({
    name: 'shell',
    description: `Run a command with ${basename(SHELL)} in the project folder. It gets no input, and each call starts afresh.`,
    input: z.object({
      command: z.string().min(1),
      background: z
        .boolean()
        .optional()
        .describe('For a server, a watcher or a long job: returns at once, and you are told when it ends'),
      unsandboxed: z.boolean().optional().describe(UNSANDBOXED),
      timeout_seconds: z.int().min(1).max(MOST_SECONDS).optional().describe(`${DEFAULT_SECONDS} by default`),
    }),
    target: ({ command }) => command,
    plan: ({ command, background, unsandboxed, timeout_seconds: timeoutSeconds = DEFAULT_SECONDS }) => ({
      actions: [
        {
          kind: 'command',
          command,
          folder,
          background: background || undefined,
          unsandboxed: unsandboxed || undefined,
        },
      ],
      run: (control) =>
        runCommand(
          host,
          { command: control.command ?? command, folder, background, timeoutSeconds, endingInOutput: true },
          control,
        ),
    }),
  });
