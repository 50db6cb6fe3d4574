import type { Session } from '../store/sessions/session.ts';
import type { Turn } from './agent.ts';

export const absence = (server: string, why: string): string =>
  `The MCP server "${server}" is not available. ${why}`;

/** Tells the user what a turn goes without: each thing once in a session. */
export class Notices {
  readonly #told = new WeakMap<Session, Set<string>>();

  async report(turn: Turn, notes: string[]): Promise<void> {
    const told = this.#told.get(turn.session) ?? new Set();
    this.#told.set(turn.session, told);
    for (const text of notes) {
      // What follows the first line is a program's stderr, which may differ each time.
      const [gist = ''] = text.split('\n');
      if (told.has(gist)) continue;
      told.add(gist);
      turn.show({ type: 'waiting', reason: text });
      await turn.save({ type: 'message', role: 'system', text });
    }
  }
}
