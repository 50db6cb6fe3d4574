import { prompt, reply, writeLongText, writeThread } from '../../../testing/write-thread.ts';

export const day = (number) => new Date(Date.UTC(2020, 0, number)).toISOString();

/** A thread with a title that no test looks for. Its replies are numbered from 2. */
export const writeReplies = (world, id, texts) =>
  writeThread(world.home, id, [prompt('Hi'), ...texts.map((text) => reply(text))]);

export const toolResult = (fields) => ({
  ...reply(''),
  role: 'tool',
  call_id: 'call',
  name: 'shell',
  target: 'make',
  status: 'ok',
  duration_ms: 1,
  ...fields,
});

export function attachment(home, name, content) {
  const text = writeLongText(home, content).full;
  return { kind: 'file', name, media_type: 'text/plain', ...text, text };
}

export const search = ({ core }, query, options = {}) =>
  core.picker.search({ query, complete: true, ...options });

/** As `thread:seq`. */
export const hits = async (world, query, options = {}) =>
  (await search(world, query, options)).items.map(({ thread_id, seq }) => `${thread_id}:${seq}`);

export const marked = (text, spans) => spans.map((span) => text.slice(...span));
