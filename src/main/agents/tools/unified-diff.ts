import { FILE_HEADERS_ONLY, formatPatch, structuredPatch, type StructuredPatchHunk } from 'diff';
import { countLineFeeds } from '../../../shared/lines.ts';

/** Finding the shortest diff is quadratic in its length, so past this all between the first and the last change is shown as replaced. */
export const MOST_EDITS = 1000;

const CONTEXT_LINES = 3;

/** The two texts without the lines that both begin and end with, but for context. A file may be far larger than its change. */
function differingParts(before: string, after: string) {
  const most = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < most && before[head] === after[head]) head++;
  while (tail < most - head && before[before.length - 1 - tail] === after[after.length - 1 - tail]) tail++;

  let [start, end] = [head + 1, before.length - tail];
  for (let line = 0; line <= CONTEXT_LINES; line++) {
    start = start < 2 ? 0 : before.lastIndexOf('\n', start - 2) + 1;
    end = before.indexOf('\n', end) + 1 || before.length;
  }
  return {
    skipped: countLineFeeds(before.slice(0, start)),
    old: before.slice(start, end),
    now: after.slice(start, after.length - (before.length - end)),
  };
}

function replacingAll(old: string, now: string): StructuredPatchHunk {
  const withoutLastFeed = (text: string) => (text.endsWith('\n') ? text.slice(0, -1) : text);
  const [removed, added] = [withoutLastFeed(old), withoutLastFeed(now)];
  const marked = (sign: string, text: string) => sign + text.replace(/\n/g, `\n${sign}`);
  return {
    oldStart: 1,
    oldLines: old ? countLineFeeds(removed) + 1 : 0,
    newStart: 1,
    newLines: now ? countLineFeeds(added) + 1 : 0,
    lines: [old && marked('-', removed), now && marked('+', added)].filter(Boolean),
  };
}

export function unifiedDiff(name: string, before: string | undefined, after: string): string {
  const { skipped, old, now } = differingParts(before ?? '', after);
  const options = { context: CONTEXT_LINES, maxEditLength: MOST_EDITS };
  const isWithinReach = Math.abs(countLineFeeds(old) - countLineFeeds(now)) <= MOST_EDITS;
  const shortest = isWithinReach
    ? structuredPatch('', '', old, now, undefined, undefined, options)
    : undefined;
  const hunks = shortest?.hunks ?? [replacingAll(old, now)];
  const patch = {
    oldFileName: before === undefined ? '/dev/null' : `a/${name}`,
    newFileName: `b/${name}`,
    oldHeader: undefined,
    newHeader: undefined,
    hunks: hunks.map((hunk) => ({
      ...hunk,
      oldStart: hunk.oldStart + skipped,
      newStart: hunk.newStart + skipped,
    })),
  };
  return formatPatch(patch, FILE_HEADERS_ONLY);
}
