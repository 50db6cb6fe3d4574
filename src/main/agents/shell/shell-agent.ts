// The agent with no model: the message is a command, and the reply is its output.
import { ClewError } from '../../../shared/errors.ts';
import type { Place } from '../../../shared/log/place.ts';
import { runCommand, type CommandHost } from '../../workspace/processes/run-command.ts';
import type { Agent, Attempt } from '../agent.ts';

/** A last `&` puts the whole command in the background, in any shell, and its exit code is then known. */
const BACKGROUND = /(?<=[^\\&|<>])&\s*$/;

export const inBackground = (text: string): string => (BACKGROUND.test(text) ? text : `${text} &`);

export const typedCommand = (text: string, { folder }: Place) =>
  BACKGROUND.test(text)
    ? { command: text.replace(BACKGROUND, '').trimEnd(), folder, background: true as const }
    : { command: text, folder };

export function shellAgent(host: CommandHost): Agent {
  async function run({ prompt, place, gate }: Pick<Attempt, 'prompt' | 'place' | 'gate'>): Promise<void> {
    const command = typedCommand(prompt.text, place);
    const call = gate.open(prompt.id);
    call.show('shell', prompt.text);
    const { output, status, exit_code, ending } = await call.perform('shell', {
      actions: [{ kind: 'command', ...command, typed: true }],
      run: (control) => runCommand(host, command, control),
    });
    const { duration_ms } = call;
    await call.save({
      type: 'message',
      role: 'assistant',
      ...output,
      command: { status, exit_code, duration_ms },
    });
    if (ending) throw new ClewError('command_failed', ending);
  }

  return { prepare: () => Promise.resolve({ model: null, run }) };
}
