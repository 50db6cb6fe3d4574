import { createBirpc, type BirpcReturn } from 'birpc';
import { coalesce } from '../../bridge/coalesce.ts';
import { chunksOf, type ColoredChunk } from './code.logic.ts';
import type { Highlighter } from './highlight.worker.ts';

/** Past this many chunks a block goes on in plain: nobody reads that far, and spans cost memory. */
const MAX_CHUNKS = 200;

const started: { highlighter?: BirpcReturn<Highlighter> } = {};

function startHighlighter() {
  const worker = new Worker(new URL('./highlight.worker.ts', import.meta.url), { type: 'module' });
  return createBirpc<Highlighter>(
    {},
    {
      post: (message) => worker.postMessage(message),
      on: (receive) => worker.addEventListener('message', ({ data }) => receive(data)),
    },
  );
}

/** Colours the chunks of code that follow `before`. In an unknown language there are none. */
export function colorize(language: string, before: string, chunks: string[]): Promise<ColoredChunk[]> {
  started.highlighter ??= startHighlighter();
  return started.highlighter.colorize(language, before, chunks);
}

/** Keeps the colours of one block up to date, asking only for the chunks that changed. */
export function createColorizer(onColored: (colored: ColoredChunk[]) => void) {
  let wanted = { code: '', language: '' };
  let done = { language: '', colored: [] as ColoredChunk[] };

  const recolor = coalesce(async () => {
    const { code, language } = wanted;
    const chunks = chunksOf(code).slice(0, MAX_CHUNKS);
    const from = chunks.findIndex(
      (chunk, at) => language !== done.language || chunk !== done.colored[at]?.text,
    );
    if (from < 0) return;
    const fresh = await colorize(language, chunks.slice(0, from).join(''), chunks.slice(from));
    done = { language, colored: [...done.colored.slice(0, from), ...fresh] };
    onColored(done.colored);
  });

  return (code: string, language: string): void => {
    wanted = { code, language };
    // Without colours the code still reads, so a failure is only logged.
    if (language) recolor().catch(console.error);
  };
}
