// The agent with no model: the message is a command, and the reply is its output.
import { homedir } from 'node:os';
import { ClewError } from '../../../shared/errors.ts';
import type { Agent, Turn } from '../agent.ts';
import { runCommand, type CommandHost } from '../../workspace/processes/run-command.ts';

export function shellAgent(host: CommandHost): Agent {
  async function run(turn: Turn): Promise<void> {
    const command = turn.prompt.text;
    turn.show({ type: 'tool', call_id: turn.prompt.id, name: 'shell', target: command });
    await turn.beforeChanges();
    const started = performance.now();
    const folder = turn.options.project ?? homedir();
    const { output, status, exit_code, ending } = await runCommand(
      host,
      { command, folder },
      { signal: turn.signal, onOutput: (delta) => turn.show({ type: 'output', delta }) },
    );
    const duration_ms = Math.round(performance.now() - started);
    await turn.save({
      type: 'message',
      role: 'assistant',
      ...output,
      command: { status, exit_code, duration_ms },
    });
    if (ending) throw new ClewError('command_failed', ending);
  }

  return { prepare: () => Promise.resolve({ model: null, run }) };
}
