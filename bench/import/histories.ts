// Histories of a given size, with the fields and the proportions of real ones.
import { closeSync, mkdirSync, openSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { seededRandom } from '../harness.ts';

const WORDS =
  'the a file test build "quoted" naïve returns {value} error\n line const of to when 数据 path\\name'.split(
    ' ',
  );
const START = 1_700_000_000;

/** Gives stretches of one long text, of about a given length. */
function writer(seed: number) {
  const random = seededRandom(seed);
  const text = Array.from({ length: 200_000 }, () => WORDS[random(WORDS.length)]).join(' ');
  const write = (about: number) => {
    const start = random(text.length / 2);
    return text.slice(start, start + 1 + random(2 * about));
  };
  const id = () =>
    Array.from({ length: 4 }, () =>
      random(2 ** 32)
        .toString(16)
        .padStart(8, '0'),
    ).join('-');
  return { random, write, id };
}

/** One `conversations.json`. Returns how many chats it holds. */
export function writeChatgptExport(path: string, bytes: number): number {
  const { random, write, id } = writer(1);
  const file = openSync(path, 'w');
  let chats = 0;
  for (let size = 0; size < bytes; chats++) {
    const ids = Array.from({ length: 2 + 2 * random(30) }, id);
    const nodes = ids.map((node, index) => {
      const message = {
        id: node,
        author: { role: index % 2 ? 'assistant' : 'user', name: null, metadata: {} },
        create_time: START + chats * 600 + index + 0.123456,
        update_time: null,
        content: { content_type: 'text', parts: [write(index % 2 ? 1800 : 300)] },
        status: 'finished_successfully',
        end_turn: index % 2 === 1,
        weight: 1,
        metadata: { model_slug: 'gpt-4o', citations: [], content_references: [], request_id: id() },
        recipient: 'all',
      };
      return [
        node,
        { id: node, message, parent: ids[index - 1] ?? null, children: ids.slice(index + 1, index + 2) },
      ];
    });
    const chat = {
      title: write(20),
      create_time: START + chats * 600,
      mapping: Object.fromEntries(nodes),
      current_node: ids.at(-1),
      conversation_id: id(),
    };
    size += writeSync(file, `${chats === 0 ? '[' : ', '}${JSON.stringify(chat)}`);
  }
  writeSync(file, ']');
  closeSync(file);
  return chats;
}

/** A folder of sessions, in which one tool result in ten needs a blob. Returns how many there are. */
export function writeClaudeHistory(folder: string, bytes: number): number {
  const { random, write, id } = writer(2);
  mkdirSync(folder, { recursive: true });
  let sessions = 0;
  for (let size = 0; size < bytes; sessions++) {
    const sessionId = id();
    const lines: string[] = [];
    let uuid: string | null = null;
    const add = (type: string, message: object, more = {}) => {
      const timestamp = new Date((START + sessions * 3600 + lines.length) * 1000).toISOString();
      const common = {
        isSidechain: false,
        userType: 'external',
        cwd: '/projects/kiln',
        version: '2.1.0',
        gitBranch: 'main',
      };
      lines.push(
        JSON.stringify({
          parentUuid: uuid,
          ...common,
          sessionId,
          type,
          message: { role: type, ...message },
          uuid: (uuid = id()),
          timestamp,
          ...more,
        }),
      );
    };
    for (let step = 0, steps = 1 + random(150); step < steps; step++) {
      if (step % 8 === 0) add('user', { content: write(200) });
      const reply = {
        id: id(),
        model: 'claude-sonnet-4-5',
        usage: { input_tokens: 4, cache_read_input_tokens: 20_000, output_tokens: 90 },
      };
      const output = write(random(10) === 0 ? 20_000 : 1000);
      add('assistant', { ...reply, content: [{ type: 'text', text: write(200) }] });
      add('assistant', {
        ...reply,
        content: [{ type: 'tool_use', id: reply.id, name: 'Bash', input: { command: write(100) } }],
      });
      add(
        'user',
        { content: [{ type: 'tool_result', tool_use_id: reply.id, content: output }] },
        { toolUseResult: { stdout: output } },
      );
    }
    const content = Buffer.from(`${lines.join('\n')}\n`);
    writeFileSync(join(folder, `${sessionId}.jsonl`), content);
    size += content.length;
  }
  return sessions;
}
