import { ID_HELP } from './arguments.ts';
import type { Grammar } from './grammar.ts';

const commands = () => import('./worktree-commands.ts');

export const worktreeGrammar: Grammar = ({ command, exitWith }) => {
  command('apply', "merge what is new in a thread's worktree into the project, or undo that")
    .argument('<id>', ID_HELP)
    .option('--undo', 'take the last Apply back out of the project')
    .option('--again', 'also bring what was applied before, and the project no longer has')
    .option('--bring-in', "merge the project's changes into the worktree, for the agent to resolve conflicts")
    .option('--yes', 'do not ask')
    .action(async (id, options) => exitWith(await (await commands()).apply(id, options)));

  command('worktrees', "list the threads' worktrees and the space that they take, or remove one")
    .option('--remove <id>', `remove a thread's worktree, which its next message brings back: ${ID_HELP}`)
    .option('--yes', 'do not ask')
    .action(async (options) => (await commands()).worktrees(options));
};
