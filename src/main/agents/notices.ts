import type { Session } from '../store/sessions/session.ts';
import type { Attempt } from './agent.ts';

export const absence = (server: string, why: string): string =>
  `The MCP server "${server}" is not available. ${why}`;

/** Tells the user of something that is unavailable to the turn, once for each session. */
export class Notices {
  readonly #told = new WeakMap<Session, Set<string>>();

  async report(attempt: Pick<Attempt, 'session' | 'show' | 'save'>, notes: string[]): Promise<void> {
    const told = this.#told.get(attempt.session) ?? new Set();
    this.#told.set(attempt.session, told);
    for (const text of notes) {
      // What follows the first line is a program's stderr, which may differ each time.
      const [gist = ''] = text.split('\n');
      if (told.has(gist)) continue;
      told.add(gist);
      attempt.show({ type: 'waiting', reason: text });
      await attempt.save({ type: 'message', role: 'system', text });
    }
  }
}
