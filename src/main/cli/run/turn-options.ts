// What `clew run` runs with: its flags first, and then what the thread last used.
import { isExternalAgent } from '../../../shared/agents.ts';
import { Effort, type Mode, type TurnOptions } from '../../../shared/prompt.ts';
import { isFolder } from '../../disk/folders.ts';
import type { Home } from '../../home/open-home.ts';
import { UsageError } from '../terminal.ts';

interface Flags {
  agent?: string;
  model?: string;
  effort?: string;
  mode?: Mode;
  worktree?: true;
  yes?: true;
}

/** An external agent has levels of its own, and checks them itself. */
function parseEffort(level: string): Effort {
  const effort = Effort.safeParse(level).data;
  if (!effort) throw new UsageError(`--effort takes one of: ${Effort.options.join(', ')}.`);
  return effort;
}

/** The window's permission mode is not used: a script must not inherit "allow all" from a click. */
export async function turnOptions(home: Home, id: string | null, flags: Flags): Promise<TurnOptions> {
  const { model, effort, yes, mode = yes ? 'allow_all' : 'ask' } = flags;
  if (yes && mode !== 'allow_all') throw new UsageError(`--yes means --mode allow_all, and not ${mode}.`);
  const earlier =
    id === null
      ? undefined
      : await home.threads.read(id, (thread) => {
          const agent = flags.agent ?? thread.lastAgent;
          const { model, project, worktree } = thread.summary;
          // A worktree is of its own project, wherever the command is run. If that was moved, it is taken to be here.
          const isBound =
            (worktree !== null || thread.inheritsWorktree) && project !== null && isFolder(project);
          return {
            agent,
            model,
            project: isBound ? project : undefined,
            options: thread.agentOptions(agent),
          };
        });
  const agent = earlier?.agent ?? flags.agent ?? 'assistant';
  const common = { agent, mode, project: earlier?.project ?? process.cwd(), worktree: flags.worktree && {} };
  if (isExternalAgent(agent)) {
    const agent_options = { ...earlier?.options, ...(model && { model }), ...(effort && { effort }) };
    return { ...common, model: null, effort: 'default', agent_options };
  }
  return {
    ...common,
    model: model ?? earlier?.model ?? (home.env.CLEW_MODEL?.trim() || null),
    effort: effort === undefined ? home.settings.view().settings.effort : parseEffort(effort),
  };
}
