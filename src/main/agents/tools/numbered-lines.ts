import { ClewError } from '../../../shared/errors.ts';
import { clipText } from '../../store/blobs/stored-text.ts';
import { RESULT_BYTES } from './tool.ts';

const DEFAULT_LINES = 2000;
/** Leaves room for the closing hint. */
const PAGE_BYTES = RESULT_BYTES - 1024;

/** A page of lines that fits one result, ending in how to read on. `first` is the number of the first line given. */
export async function pageOfLines(
  lines: Iterable<string> | AsyncIterable<string>,
  offset = 1,
  limit = DEFAULT_LINES,
  first = 1,
): Promise<{ text: string; last: number }> {
  const page: string[] = [];
  let number = first - 1;
  let size = 0;
  for await (const line of lines) {
    if (++number < offset) continue;
    const numbered = `${number}\t${clipText(line, PAGE_BYTES - 100)}`;
    size += Buffer.byteLength(numbered) + 1;
    if (page.length === limit || size > PAGE_BYTES)
      return { text: `${page.join('\n')}\n[More follows: read on with offset ${number}.]`, last: number - 1 };
    page.push(numbered);
  }
  if (page.length === 0) throw new ClewError('invalid', `There are only ${number} lines.`);
  return { text: page.join('\n'), last: number };
}

export const numberLines = async (...page: Parameters<typeof pageOfLines>): Promise<string> =>
  (await pageOfLines(...page)).text;
