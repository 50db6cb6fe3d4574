import { Serial } from '../../../shared/serial.ts';
import { colorize, type Span } from '../markdown/index.ts';
import { sideOf, type Line } from './lines.logic.ts';
import { LONG_LINE } from './words.logic.ts';

const LINES_AT_A_TIME = 60;
/** The grammar reads at most this many lines above those that it colours, to know whether they are in a comment or string. */
export const MOST_LINES_ABOVE = 2000;

/** Other extensions, and names such as Makefile, are the highlighter's own words for their languages. */
const LANGUAGES = new Map(
  Object.entries({
    h: 'c',
    cc: 'cpp',
    cxx: 'cpp',
    hpp: 'cpp',
    htm: 'html',
    svg: 'xml',
    pyi: 'python',
    ex: 'elixir',
    exs: 'elixir',
  }),
);

/** One queue for all diffs, so that lines which were scrolled past are dropped before they reach the worker. */
const queue = new Serial();

const asCode = (texts: string[]) => texts.map((text) => `${text.length > LONG_LINE ? '' : text}\n`).join('');

/** The colours of one file's diff, worked out for some lines at a time as they come into view. */
export class SyntaxColors {
  readonly #language: string;
  readonly #readStart: (() => Promise<string[]>) | undefined;
  readonly #spans = new WeakMap<Line, Span[]>();
  #start: Promise<string[]> | undefined;

  /** `readStart` gives the first lines of the file's new side, where they can be had. */
  constructor(path: string, readStart?: () => Promise<string[]>) {
    const extension =
      path
        .split(/[./\\]/)
        .at(-1)
        ?.toLowerCase() ?? '';
    this.#language = LANGUAGES.get(extension) ?? extension;
    this.#readStart = readStart;
  }

  known(line: Line): Span[] | undefined {
    return this.#spans.get(line);
  }

  async load(line: Line, signal: AbortSignal): Promise<void> {
    await queue.run(async () => {
      if (!signal.aborted && !this.#spans.has(line)) await this.#colorAround(line);
    });
  }

  async #colorAround(line: Line): Promise<void> {
    const first = line.index - (line.index % LINES_AT_A_TIME);
    const isOnSide = (other: Line) => other.kind === 'same' || sideOf(other) === sideOf(line);
    const textsOf = (lines: Line[]) => lines.map(({ text }) => text);
    const lines = line.run.slice(first, first + LINES_AT_A_TIME).filter(isOnSide);
    const above =
      line[sideOf(line)] > MOST_LINES_ABOVE
        ? []
        : [...(await this.#linesAbove(line.run)), ...textsOf(line.run.slice(0, first).filter(isOnSide))];
    const [chunk] = await colorize(this.#language, asCode(above), [asCode(textsOf(lines))]);

    const colored: Span[][] = [[]];
    for (const span of chunk?.spans ?? []) {
      if (span[0] === '\n') colored.push([]);
      else colored.at(-1)?.push(span);
    }
    lines.forEach((each, index) => {
      const spans = colored[index] ?? [];
      const isWhole = spans.map(([text]) => text).join('') === each.text;
      if (sideOf(each) === sideOf(line)) this.#spans.set(each, isWhole ? spans : [[each.text]]);
    });
  }

  async #linesAbove([first]: Line[]): Promise<string[]> {
    if (!first || first.new === 1 || !this.#readStart) return [];
    this.#start ??= this.#readStart();
    return (await this.#start).slice(0, first.new - 1);
  }
}
