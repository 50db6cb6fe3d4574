// Small histories in each tool's shape, and a way to import and read them.
import { createWriteStream, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { Transformer } from '@napi-rs/image';
import { ZipFile } from 'yazl';
import { ThreadEvent } from '../../../shared/log/events.ts';
import type { World } from '../../testing/home.ts';
import { writeFiles } from '../../testing/sandbox.ts';

export const PICTURE = Transformer.fromRgbaPixels(Buffer.alloc(4 * 6 * 4, 200), 6, 4).pngSync();

export const jsonl = (records: unknown[]) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

/** Seconds into a day long before the tests' clock. */
export const time = (second: number) => new Date(Date.UTC(2025, 2, 4, 9, 0, second)).toISOString();
export const seconds = (second: number) => Date.parse(time(second)) / 1000;

export const text = (value: string) => ({ type: 'text', text: value });
export const toolUse = (id: string, name: string, input: object) => ({ type: 'tool_use', id, name, input });
export const toolResult = (id: string, content: unknown, rest = {}) => ({
  type: 'tool_result',
  tool_use_id: id,
  content,
  ...rest,
});
export const user = (content: unknown, rest = {}) => ({
  type: 'user',
  message: { role: 'user', content },
  ...rest,
});
export const assistant = (id: string, ...content: object[]) => ({
  type: 'assistant',
  message: { id, role: 'assistant', model: 'claude-test', content },
});

/** Chains the records, each a second after the last. */
export const claudeSession = (records: object[], sessionId = 'session-1') =>
  records.map((record, index) => ({
    sessionId,
    uuid: `u${index}`,
    parentUuid: index === 0 ? null : `u${index - 1}`,
    cwd: '/projects/kiln',
    timestamp: time(index),
    ...record,
  }));

/** Questions and answers, numbered from 1. */
export const claudeTurns = (count: number) =>
  Array.from({ length: count }, (_, index) => [
    user(`Question ${index + 1}`),
    assistant(`m${index}`, text(`Answer ${index + 1}`)),
  ]).flat();

export const said = (role: string, words: string, rest = {}) => ({
  author: { role },
  content: { content_type: 'text', parts: [words] },
  ...rest,
});

/** One straight branch under an empty root. */
export function chatgptChat(
  id: string,
  messages: object[] = [said('user', `Ask ${id}`), said('assistant', `Tell ${id}`)],
) {
  const nodes = messages.map((message, index) => [
    `n${index + 1}`,
    {
      parent: `n${index}`,
      message: { id: `${id}-${index + 1}`, create_time: seconds(index) + 0.25, ...message },
    },
  ]);
  return {
    title: `Chat ${id}`,
    create_time: seconds(0),
    mapping: { n0: { parent: null, message: null }, ...Object.fromEntries(nodes) },
    current_node: `n${messages.length}`,
    conversation_id: id,
  };
}

export async function writeZip(path: string, files: Record<string, string | Buffer>, options = {}) {
  const zip = new ZipFile();
  for (const [name, content] of Object.entries(files)) zip.addBuffer(Buffer.from(content), name, options);
  zip.end();
  await pipeline(zip.outputStream, createWriteStream(path));
  return path;
}

/** Writes the files under `source/`, and imports that folder or one path in it. */
export function importFiles(world: World, files: Record<string, string | Uint8Array>, path = '') {
  writeFiles(join(world.root, 'source'), files);
  return world.core.transfer.import([join(world.root, 'source', path)]);
}

/** Every thread by title, each line of its log checked against the format. */
export async function threadsOf(world: World) {
  const threads = [];
  for (const id of world.core.threads.ids()) {
    for (const event of world.events(id)) ThreadEvent.parse(event);
    const messages = await world.messages(id);
    const thread = await world.core.threads.read(id, (reader) => reader.thread);
    threads.push({ ...thread, messages, lines: messages.map(({ role, text }) => `${role}: ${text}`) });
  }
  return threads.sort((a, b) => a.title.localeCompare(b.title));
}

export async function onlyThread(world: World) {
  const [thread, ...others] = await threadsOf(world);
  if (!thread || others.length > 0)
    throw new Error(`Expected one thread, not ${world.core.threads.ids().length}`);
  return thread;
}

/** The bytes of every file under a folder, by its path there. */
export const snapshot = (folder: string) =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => [
        join(parentPath, name).slice(folder.length + 1),
        readFileSync(join(parentPath, name), 'base64'),
      ]),
  );
