// Clew's histories in opencode's database. There a tool's output is a plain message, which is its lightest form.
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { toTitle } from '../../src/main/store/threads/summary.ts';
import { exchanges, type Shape } from '../histories/history.ts';
import { timeOf } from '../histories/write-clew.ts';

export interface Conversation extends Shape {
  /** opencode's ids begin with "ses". */
  id: string;
}

function* messagesOf(shape: Shape): Generator<[role: 'user' | 'assistant', text: string]> {
  for (const { prompt, steps, answer, rewound } of exchanges(shape)) {
    if (rewound) continue;
    yield ['user', prompt];
    for (const { output } of steps) for (const text of ['', output]) yield ['assistant', text];
    yield ['assistant', answer];
  }
}

/** opencode must have made its database, and one session in the folder, which this replaces. */
export function seedOpencode(userFolder: string, conversations: Conversation[]): void {
  const database = new Database(join(userFolder, '.local/share/opencode/opencode.db'));
  const session = database.prepare(`
    INSERT INTO session (id, project_id, slug, directory, path, title, version, time_created, time_updated)
    SELECT :id, project_id, :id, directory, path, :title, version, :time, :time FROM session WHERE rowid = 1`);
  const message = database.prepare('INSERT INTO message VALUES (:id, :session, :time, :time, :data)');
  const part = database.prepare("INSERT INTO part VALUES ('prt' || :id, :id, :session, :time, :time, :data)");
  const model = { providerID: 'mock', modelID: 'm' };
  const spent = { cost: 0, tokens: { input: 0, output: 0, reasoning: 0, cache: { read: 0, write: 0 } } };

  database.transaction(() => {
    for (const { id, ...shape } of conversations) {
      const time = Date.parse(timeOf(shape.seed));
      const idOf = (at: number) => `msg_${shape.seed}_${String(at).padStart(7, '0')}`;
      messagesOf(shape).forEach(([role, text], at) => {
        if (at === 0) session.run({ id, title: toTitle(text), time });
        const row = { id: idOf(at), session: id, time: time + at };
        const answer = { parentID: idOf(at - 1), mode: 'build', path: { cwd: '/', root: '/' } };
        const byRole = role === 'user' ? { model } : { ...answer, ...model, ...spent };
        const data = { role, agent: 'build', time: { created: row.time }, ...byRole };
        message.run({ ...row, data: JSON.stringify(data) });
        part.run({ ...row, data: JSON.stringify({ type: 'text', text }) });
      });
    }
    database.exec('DELETE FROM session WHERE rowid = 1');
  })();
  database.close();
}
