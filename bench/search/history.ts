// A history of many threads. Its prose and code are cut from the installed packages, so its words are real ones.
import { globSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { logText, prompt, reply } from '../../src/main/testing/write-thread.ts';
import { seededRandom } from '../harness.ts';

/** In one thread of a thousand, and in no package. */
export const RARE_WORD = 'quillwortHandler';
const TURNS = 7;
const START = Date.UTC(2025, 0, 1);

export interface Thread {
  id: string;
  at: string;
  events: { role: 'user' | 'assistant' | 'tool'; text: string }[];
}

function textOf(pattern: string): string {
  const cwd = join(import.meta.dirname, '../../node_modules');
  const files = globSync(pattern, { cwd, withFileTypes: true }).filter((file) => file.isFile());
  const paths = files.map((file) => join(file.parentPath, file.name)).sort();
  return paths.map((path) => readFileSync(path, 'utf8').slice(0, 100_000)).join('\n');
}

/** About 20 KB each, the oldest first. */
export function* generateThreads(count: number): Generator<Thread> {
  const random = seededRandom(count);
  const [prose, code] = [textOf('**/*.md'), textOf('**/*.d.ts')];
  const cut = (source: string, most: number) => {
    const start = source.indexOf(' ', random(source.length - 2 * most)) + 1;
    return source.slice(start, start + 20 + random(most)).toWellFormed();
  };
  for (let index = 0; index < count; index++) {
    const project = `/home/me/project-${random(30)}`;
    const events = Array.from({ length: TURNS }, (_, turn) => [
      prompt(cut(prose, 300), { project }),
      {
        ...reply(cut(code, 3000)),
        role: 'tool' as const,
        call_id: `call-${turn}`,
        name: 'read',
        target: `src/module-${random(5000)}.ts`,
        status: 'ok',
        duration_ms: random(90),
      },
      reply(cut(prose, 1400) + (index % 1000 === 7 && turn === 3 ? ` ${RARE_WORD}` : '')),
    ]).flat();
    yield {
      id: `t${String(index).padStart(7, '0')}`,
      at: new Date(START + index * 60_000).toISOString(),
      events,
    };
  }
}

/** Returns the size of the logs in bytes. */
export function writeHistory(folder: string, threads: Iterable<Thread>): number {
  mkdirSync(folder, { recursive: true });
  let bytes = 0;
  for (const { id, at, events } of threads) {
    const log = Buffer.from(logText(events, {}, at));
    writeFileSync(join(folder, `${id}.jsonl`), log);
    bytes += log.length;
  }
  return bytes;
}
