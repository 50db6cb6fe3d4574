// A Jupyter notebook as its cells.
import stripAnsi from 'strip-ansi';
import { z } from 'zod';
import { KIB } from '../../../shared/limits.ts';
import { parseJson } from '../../../shared/parse.ts';
import { clipText } from '../blobs/stored-text.ts';

const OUTPUT_BYTES = 4 * KIB;
const EMBEDDED_DATA = /(data:[\w/+.-]{1,60};base64,)[\w+/=]{200}[\w+/=]*/g;

export const Text = z
  .union([z.string(), z.array(z.string()).transform((lines) => lines.join(''))])
  .transform((text) => text.replaceAll('\r\n', '\n'));

const Output = z.object({
  text: Text.optional(),
  data: z.record(z.string(), z.unknown()).default({}),
  ename: z.string().optional(),
  evalue: z.string().optional(),
  traceback: z.array(z.string()).default([]),
});
const Cell = z.object({ cell_type: z.string(), source: Text, outputs: z.array(Output).default([]) });
const Notebook = z.object({ cells: z.array(Cell).min(1) });
export type Cell = z.infer<typeof Cell>;

export const isNotebook = (name: string): boolean => /\.ipynb$/i.test(name);
export const parseCells = (text: string): Cell[] | undefined => parseJson(Notebook, text)?.cells;

/** Undefined for any other file, and for a notebook that is damaged, which is then plain text. */
export const cellsOf = (name: string, text: string): Cell[] | undefined =>
  isNotebook(name) ? parseCells(text) : undefined;

/** The plain text of an object that shows itself in another way, such as `<IPython.core.display.HTML object>`. */
const STAND_IN = /^(?:<[\w.]+ (?:object|at 0x\w+)>)?$/;
const TEXT_TYPES = ['text/markdown', 'text/latex', 'text/html'];

type Data = z.infer<typeof Output>['data'];

function shownType(data: Data): string {
  const isStandIn = STAND_IN.test(Text.safeParse(data['text/plain']).data ?? '');
  return TEXT_TYPES.find((type) => isStandIn && type in data) ?? 'text/plain';
}

export const typesNotShown = (data: Data): string[] =>
  Object.keys(data).filter((type) => type !== 'text/plain' && type !== shownType(data));

function describeOutput(output: z.infer<typeof Output>, limit: number): string {
  const { text, data, ename, evalue = '', traceback } = output;
  const error = ename && (traceback.join('\n') || `${ename}: ${evalue}`);
  const plain = text ?? error ?? Text.safeParse(data[shownType(data)]).data;
  const others = typesNotShown(data);
  const heading = others.length > 0 ? `[Output; not shown: ${others.join(', ')}]` : '[Output]';
  return `${heading}\n${clipText(stripAnsi(plain ?? '').replace(EMBEDDED_DATA, '$1…'), limit)}`.trimEnd();
}

export const describeCells = (cells: Cell[], outputBytes = OUTPUT_BYTES): string =>
  cells
    .flatMap(({ cell_type, source, outputs }, index) => [
      `[Cell ${index + 1}: ${cell_type}]`,
      source.replace(EMBEDDED_DATA, '$1…'),
      ...outputs.map((output) => describeOutput(output, outputBytes)),
    ])
    .join('\n');
