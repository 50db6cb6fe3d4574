// What `/` offers, and which of the things with one name it stands for. The window and the command line both ask here.
import { isExternalAgent } from '../../../shared/agents.ts';
import type { CommandId } from '../../../shared/commands.ts';
import { ClewError } from '../../../shared/errors.ts';
import type { Destination } from '../../../shared/ipc/setup-calls.ts';
import type { Place } from '../../../shared/log/place.ts';
import { parseSlash, type SlashCommand } from '../../../shared/slash.ts';
import { isFolder } from '../../disk/folders.ts';
import { isUserInvocable, readCatalog, type Template } from '../../workspace/setup/catalog.ts';
import { readSetup, surroundingsOf } from '../../workspace/setup/read-setup.ts';
import type { SetupHost } from './attempt-setup.ts';
import { listMcpPrompts } from './mcp-prompts.ts';

/** Only one with a hint takes something after its name. */
const CLEWS: [name: string, action: CommandId, description: string, hint?: string][] = [
  ['compact', 'context.summarise', 'Summarise the thread, to free the context', '[what to keep]'],
  ['context', 'context.open', 'Show what is loaded, and what each part costs'],
  ['fork', 'thread.fork', 'Go on in a fork of this thread'],
  ['rewind', 'rewind.open', 'Go back to a checkpoint'],
  ['diff', 'review.open', 'Review the changes'],
  ['new', 'thread.new', 'Start a new thread'],
  ['clear', 'thread.new', 'Start a new thread, and keep this one'],
  ['resume', 'picker.open', 'Go to another thread'],
  ['retry', 'turn.retry', 'Take up a turn that was cut short'],
  ['model', 'model.choose', 'Choose the model'],
  ['effort', 'effort.choose', 'Choose the reasoning effort'],
  ['agent', 'agent.choose', 'Choose the agent'],
  ['mode', 'mode.choose', 'Choose the permission mode'],
  ['permissions', 'permissions.open', 'Edit the permission rules'],
  ['memory', 'memory.open', 'Edit what is remembered'],
  ['rename', 'thread.rename', 'Rename the thread', '[title]'],
  ['export', 'thread.export', 'Export the thread'],
  ['settings', 'settings.open', 'Open the settings'],
  ['help', 'slash.open', 'List these commands'],
];

const toCommand = ({ name, kind, description, fields, file }: Template): SlashCommand => ({
  name,
  description,
  hint: fields['argument-hint'],
  origin: `${file.bounds ? 'Project' : 'Your'} ${kind === 'skill' ? 'skill' : 'command'}`,
});

/** What an external agent has said that it takes in a folder, or with no project. */
type OwnCommands = (agent: string, folder: string | null) => Promise<SlashCommand[]>;

export class SlashMenu {
  readonly #host: SetupHost;
  readonly #ownCommands: OwnCommands;

  constructor(host: SetupHost, ownCommands: OwnCommands) {
    this.#host = host;
    this.#ownCommands = ownCommands;
  }

  /** The agent's own command beats a file's, and that beats Clew's, which the palette has too. */
  async commands(to: Destination): Promise<SlashCommand[]> {
    const host = this.#host;
    const place = this.#placeOf(to);
    const { value: catalog } = await readSetup(
      surroundingsOf(host.stores, place),
      (what) => host.hasTrusted(place.project, what),
      (files) => readCatalog(files, host.headers),
    );
    const isExternal = isExternalAgent(to.agent);
    const own = isExternal ? await this.#ownCommands(to.agent, place.project && place.folder) : [];
    const clews = CLEWS.filter(([name]) => !isExternal || name !== 'compact').map(
      ([name, action, description, hint]) => ({ name, description, hint, action, origin: 'Clew' }),
    );
    const byName = new Map<string, SlashCommand>();
    for (const command of [...own, ...catalog.values().filter(isUserInvocable).map(toCommand), ...clews])
      if (!byName.has(command.name)) byName.set(command.name, command);
    return [...byName.values()];
  }

  mcpPrompts(to: Destination): Promise<SlashCommand[]> {
    const { project, folder } = this.#placeOf(to);
    return listMcpPrompts(this.#host, project === null ? null : { project, folder });
  }

  /** What to do in place of sending the text, if it is one of Clew's own commands. */
  async actionOf(text: string, to: Destination): Promise<CommandId | null> {
    const slash = parseSlash(text);
    if (!slash || to.agent === 'shell' || !CLEWS.some(([name]) => name === slash.name)) return null;
    const { action = null, hint } = (await this.commands(to)).find(({ name }) => name === slash.name) ?? {};
    if (action && !hint && slash.argument !== '')
      throw new ClewError(
        'invalid',
        `/${slash.name} takes nothing after it. To send this as a message, put a space first.`,
      );
    return action;
  }

  #placeOf({ id, project }: Destination): Place {
    const { worktrees, userHome } = this.#host.stores;
    const worktree = id === null ? undefined : worktrees.of(id);
    const unused = { checkpoint_root: null, reach: null };
    return worktree && isFolder(worktree.folder)
      ? { project: worktree.project, folder: worktree.folder, worktree: worktree.path, ...unused }
      : { project, folder: project ?? userHome, ...unused };
  }
}
