// The tool by which a fork's agent reaches its parent's transcript, and nothing else.
import { existsSync } from 'node:fs';
import { z } from 'zod';
import { ClewError } from '../../../shared/errors.ts';
import { numberLines } from '../../agents/tools/numbered-lines.ts';
import { ripgrep } from '../../agents/tools/ripgrep.ts';
import { defineTool, type Extension } from '../../agents/tools/tool.ts';
import { Breather } from '../../disk/breather.ts';
import type { Stores } from '../stores.ts';
import { linesOf } from './transcript-format.ts';
import { ensureTranscript } from './transcript.ts';

const MOST_MATCHES = 100;

async function* paced(lines: Iterable<string>): AsyncGenerator<string> {
  const breather = new Breather();
  for (const line of lines) {
    yield line;
    if (breather.due) await breather.breathe();
  }
}

const transcriptTool = (stores: Stores) =>
  defineTool({
    name: 'parent_transcript',
    description:
      'Search or read the transcript of the thread this one was forked from. With a query it gives matching lines and their numbers; without, it reads from a line.',
    input: z.object({
      query: z.string().min(1).optional().describe('A regular expression; case is ignored'),
      offset: z
        .int()
        .optional()
        .describe('The first line to read, from 1; a negative number counts from the end'),
      limit: z.int().min(1).optional().describe('How many lines'),
    }),
    target: ({ query, offset = 1 }) => query ?? `line ${offset}`,
    async run({ query, offset = 1, limit }, { thread, signal }) {
      const path = stores.threads.files(thread.id).parent;
      if (!existsSync(path)) await ensureTranscript(stores, thread.id);
      if (!existsSync(path))
        throw new ClewError('not_found', 'The parent thread and its transcript are gone.');
      const search = (args: string[]) =>
        ripgrep({ args: ['--text', ...args, '--', path], signal, limit: MOST_MATCHES });
      if (query !== undefined) {
        return {
          output: await search([
            '-i',
            '--line-number',
            '--max-columns=400',
            '--max-columns-preview',
            '-e',
            query,
          ]),
        };
      }
      const first = offset < 0 ? Number(await search(['--count', '-e', ''])) + offset + 1 : offset;
      return { output: await numberLines(paced(linesOf(path)), Math.max(first, 1), limit) };
    },
  });

export const forkExtension =
  (stores: Stores): Extension =>
  ({ thread }) =>
    Promise.resolve(thread.summary.header.forked_from === null ? {} : { tools: [transcriptTool(stores)] });
