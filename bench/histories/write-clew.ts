import { createHash } from 'node:crypto';
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { clipText } from '../../src/main/store/blobs/stored-text.ts';
import { inBatches } from '../../src/main/disk/atomic-write.ts';
import { picture } from '../../src/main/testing/documents.ts';
import { logText, prompt, reply } from '../../src/main/testing/write-thread.ts';
import { rangesThrough } from '../../src/main/store/threads/ranges.ts';
import { INLINE_BYTES } from '../../src/shared/limits.ts';
import type { SeqRanges } from '../../src/shared/log/messages.ts';
import { exchanges, type Shape } from './history.ts';

export const IMAGE = await picture(800, 600).png();
export const timeOf = (seed: number): string => new Date(Date.UTC(2025, 0, 1) + seed * 60_000).toISOString();

/** Writes a history as Clew would have, but with no sidecars. A higher seed is a newer thread. */
export function writeClewThread(home: string, id: string, shape: Shape, project: string | null = null): void {
  const blobs = join(home, 'threads', 'blobs');
  const at = timeOf(shape.seed);
  mkdirSync(blobs, { recursive: true });
  function blob(bytes: Buffer) {
    const hash = createHash('sha256').update(bytes).digest('hex');
    writeFileSync(join(blobs, hash), bytes);
    return { hash, size: bytes.length };
  }
  function screenshot() {
    const stored = { ...blob(IMAGE), media_type: 'image/png' };
    return { kind: 'file', name: 'screen.png', ...stored, image: { ...stored, width: 800, height: 600 } };
  }
  const stored = (text: string) =>
    text.length > INLINE_BYTES ? { text: clipText(text, 2048), full: blob(Buffer.from(text)) } : { text };

  function* lines(): Generator<string> {
    let [seq, revision] = [0, 1];
    let visible: SeqRanges = [];
    const line = (event: object) => `${JSON.stringify({ seq: ++seq, at, ...event })}\n`;
    yield logText([], {}, at);
    for (const exchange of exchanges(shape)) {
      const first = seq + 1;
      yield line(prompt(exchange.prompt, { project, attachments: exchange.image ? [screenshot()] : [] }));
      for (const { command, output } of exchange.steps) {
        const call = { name: 'shell', target: command };
        const call_id = `call_${seq}`;
        yield line(reply('', { tool_calls: [{ id: call_id, ...call, input: { command } }] }));
        yield line(
          reply('', { role: 'tool', call_id, ...call, status: 'ok', duration_ms: 40, ...stored(output) }),
        );
      }
      yield line(reply(exchange.answer));
      yield line({ type: 'turn_end', status: 'completed' });
      if (!exchange.rewound) continue;
      visible = rangesThrough([...visible, [revision, seq]], first - 1);
      // Nothing here undoes a rewind, so what was visible is left out.
      yield line({ type: 'rewind', scope: 'chat', visible, was_visible: [], to_turn: 1 });
      revision = seq;
    }
  }
  for (const batch of inBatches(lines())) appendFileSync(join(home, 'threads', `${id}.jsonl`), batch);
}

export function writeClewThreads(home: string, threads: number, shape: Omit<Shape, 'seed'>): void {
  for (let seed = 0; seed < threads; seed++) writeClewThread(home, `t${seed}`, { ...shape, seed });
}
