// The same conversations, in Clew's files and in opencode's database.
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { prompt, reply, writeThread } from '../../src/main/testing/write-thread.ts';
import { seededRandom } from '../harness.ts';

const START = Date.UTC(2025, 0, 1);
const WORDS =
  'the test fails because that file is read before its lock has been taken by another process'.split(' ');

export interface Conversation {
  /** Also its title. opencode's ids begin with "ses". */
  id: string;
  messages: number;
  /** Of each message, on average. */
  bytes: number;
}

/** Questions and answers in turn, the same on each call. */
function textsOf({ messages, bytes }: Conversation, seed: number): string[] {
  const random = seededRandom(seed);
  const prose = Array.from({ length: bytes }, () => WORDS[random(WORDS.length)]).join(' ');
  return Array.from(
    { length: messages },
    (_, at) => `${at} ${prose.substr(random(bytes), random(2 * bytes))}`,
  );
}

const timeOf = (position: number) => START + position * 60_000;

/** The last is the newest. */
export function seedClew(home: string, conversations: Conversation[]): void {
  for (const [position, conversation] of conversations.entries()) {
    const messages = textsOf(conversation, position).map((text, at) =>
      (at % 2 ? reply : prompt)(text, { id: `m${at}` }),
    );
    const events = [{ type: 'title', title: conversation.id }, ...messages];
    writeThread(home, conversation.id, events, {}, new Date(timeOf(position)).toISOString());
  }
}

/** opencode must have made its database, and one session in the folder, which this replaces. */
export function seedOpencode(userFolder: string, conversations: Conversation[]): void {
  const database = new Database(join(userFolder, '.local/share/opencode/opencode.db'));
  const session = database.prepare(`
    INSERT INTO session (id, project_id, slug, directory, path, title, version, time_created, time_updated)
    SELECT :id, project_id, :id, directory, path, :id, version, :time, :time FROM session WHERE rowid = 1`);
  const message = database.prepare('INSERT INTO message VALUES (:id, :session, :time, :time, :data)');
  const part = database.prepare("INSERT INTO part VALUES ('prt' || :id, :id, :session, :time, :time, :data)");
  const model = { providerID: 'mock', modelID: 'm' };
  const spent = { cost: 0, tokens: { input: 0, output: 0, reasoning: 0, cache: { read: 0, write: 0 } } };

  database.transaction(() => {
    for (const [position, conversation] of conversations.entries()) {
      session.run({ id: conversation.id, time: timeOf(position) });
      const idOf = (at: number) => `msg_${position}_${String(at).padStart(7, '0')}`;
      for (const [at, text] of textsOf(conversation, position).entries()) {
        const row = { id: idOf(at), session: conversation.id, time: timeOf(position) + at };
        const common = { agent: 'build', time: { created: row.time } };
        const answer = {
          role: 'assistant',
          parentID: idOf(at - 1),
          mode: 'build',
          path: { cwd: '/', root: '/' },
        };
        const data =
          at % 2 ? { ...common, ...answer, ...model, ...spent } : { ...common, role: 'user', model };
        message.run({ ...row, data: JSON.stringify(data) });
        part.run({ ...row, data: JSON.stringify({ type: 'text', text }) });
      }
    }
    database.exec('DELETE FROM session WHERE rowid = 1');
  })();
  database.close();
}
