import type { CommandHost } from '../../workspace/processes/run-command.ts';
import { editTool, writeTool } from './change-file.ts';
import { readTool } from './read.ts';
import { grepTool, listTool } from './search.ts';
import { shellTool } from './shell.ts';
import type { Extension } from './tool.ts';

const IN_WORKTREE =
  'It is in a git worktree of your own, from which the user applies your changes. Change no other checkout of the project.';

/** Gives a turn that has a project the file and shell tools. */
export function projectExtension(host: CommandHost): Extension<'workspace' | 'place' | 'thread'> {
  return (attempt) => {
    const { workspace } = attempt;
    if (!workspace) {
      return Promise.resolve({
        instructions: 'No project is open, so you cannot read or change files or run commands.',
      });
    }
    const setting = [
      `You are working in the folder ${workspace.project} on ${process.platform}.`,
      ...(attempt.place.worktree ? [IN_WORKTREE] : []),
      'Read a file before you change it, make the smallest change that does the job, and check your work.',
      'The user may deny an action. If so, do not try to reach the same end another way.',
    ];
    return Promise.resolve({
      tools: [
        readTool(workspace, host.blobs),
        grepTool(workspace),
        listTool(workspace),
        editTool(workspace),
        writeTool(workspace, attempt.thread),
        shellTool(host, workspace.project),
      ],
      instructions: setting.join(' '),
    });
  };
}
