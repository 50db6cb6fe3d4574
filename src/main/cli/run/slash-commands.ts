// Clew's own `/` commands, as far as they make sense with no window.
import type { CommandId } from '../../../shared/commands.ts';
import { failedWith } from '../../../shared/errors.ts';
import type { Destination } from '../../../shared/ipc/setup-calls.ts';
import type { TurnOptions } from '../../../shared/prompt.ts';
import { parseSlash } from '../../../shared/slash.ts';
import { oneLine } from '../../../shared/text.ts';
import { renameThread } from '../../conversation/describe-thread.ts';
import { contextParts } from '../../conversation/setup/context-report.ts';
import type { Home } from '../../home/open-home.ts';
import { printItems, UsageError } from '../terminal.ts';
import { fork } from '../thread-commands.ts';

const DESCRIPTION_CHARACTERS = 80;

const WITH_A_THREAD: CommandId[] = ['context.summarise', 'context.open', 'thread.fork', 'thread.rename'];

const ON_COMMAND_LINE: Partial<Record<CommandId, string>> = {
  'rewind.open': 'clew rewind',
  'review.open': 'clew diff',
  'thread.export': 'clew export',
  'thread.new': 'clew run without --resume',
  'picker.open': '--resume',
  'model.choose': '--model',
  'effort.choose': '--effort',
  'agent.choose': '--agent',
  'mode.choose': '--mode',
};

/** `send`: the text is none of Clew's commands. `summarise` is left to the caller, as it runs like a turn. */
export async function runOwnCommand(
  home: Home,
  text: string,
  { id, options: { agent, project }, json }: { id: string | null; options: TurnOptions; json?: true },
): Promise<'send' | 'summarise' | 'done'> {
  const menu = await home.agents.slashMenu();
  const to: Destination = { id, agent, project };
  const action = await menu.actionOf(text, to).catch((error: unknown) => {
    throw failedWith(error, 'invalid') ? new UsageError(error.message) : error;
  });
  if (action === null) return 'send';
  if (action === 'slash.open') {
    const commands = [...(await menu.commands(to)), ...(await menu.mcpPrompts(to))];
    const items = commands.map(({ name, hint = null, description, origin }) => ({
      name,
      hint,
      description,
      origin,
    }));
    printItems(
      items,
      { json },
      ({ name, hint, description, origin }) =>
        `${oneLine(`/${name} ${hint ?? ''}`, Infinity).padEnd(24)}  ${oneLine(description, DESCRIPTION_CHARACTERS)} (${origin})`,
    );
    return 'done';
  }

  const { name, argument = '' } = parseSlash(text) ?? {};
  const typed = `/${name}`;
  if (!WITH_A_THREAD.includes(action)) {
    const other = ON_COMMAND_LINE[action];
    throw new UsageError(`${typed} works only in the window.${other ? ` Here, use ${other}.` : ''}`);
  }
  if (id === null) throw new UsageError(`${typed} needs a thread. Name one with --resume.`);
  if (action === 'context.summarise') return 'summarise';
  if (action === 'thread.fork') await fork(id, { json });
  else if (action === 'thread.rename') await renameThread(home, id, argument);
  else
    printItems(
      await home.threads.read(id, contextParts),
      {
        json,
        ifEmpty: 'Nothing is counted until the assistant has answered and its model has reported tokens.',
      },
      ({ kind, name, tokens }) =>
        `${tokens.toLocaleString('en').padStart(9)}  ${kind.padEnd(12)}  ${oneLine(name, Infinity)}`,
    );
  return 'done';
}
