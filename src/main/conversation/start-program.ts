// The user starts a background program.
import type { TurnOptions } from '../../shared/prompt.ts';
import { inBackground, typedCommand } from '../agents/shell/shell-agent.ts';
import { startInBackground, type CommandHost } from '../workspace/processes/run-command.ts';
import { WINDOW_SENDER } from './turn/sender.ts';
import type { Turns } from './turn/turns.ts';

/** Beside a running turn, which a queued `!` command would cut short, or else as such a command. Resolves to the thread. */
export async function startProgram(
  core: CommandHost & { turns: Turns },
  id: string | null,
  command: string,
  options: TurnOptions,
): Promise<string> {
  const text = inBackground(command);
  const attempt = id === null ? undefined : core.turns.localAttempt(id);
  if (id === null || !attempt) {
    const prompt = { text, attachments: [] };
    const request = { thread_id: id, prompt, options: { ...options, agent: 'shell' }, sender: WINDOW_SENDER };
    return (await core.turns.send(request)).thread_id;
  }
  const typed = typedCommand(text, attempt.place);
  await attempt.performBeside({
    actions: [{ kind: 'command', ...typed, typed: true }],
    run: (control) => startInBackground(core, typed, control),
  });
  return id;
}
