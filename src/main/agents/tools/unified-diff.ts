import { FILE_HEADERS_ONLY, formatPatch, structuredPatch } from 'diff';

/** Finding the shortest diff is quadratic in its length, so past this the whole file is shown as replaced. */
export const MOST_EDITS = 1000;

export function unifiedDiff(name: string, before: string | undefined, after: string): string {
  const oldName = before === undefined ? '/dev/null' : `a/${name}`;
  const newName = `b/${name}`;
  const shortest = structuredPatch(oldName, newName, before ?? '', after, undefined, undefined, {
    context: 3,
    maxEditLength: MOST_EDITS,
  });
  if (shortest) return formatPatch(shortest, FILE_HEADERS_ONLY);

  const marked = (sign: string, text = '') =>
    (text ? text.replace(/\n$/, '').split('\n') : []).map((line) => sign + line);
  const [removed, added] = [marked('-', before), marked('+', after)];
  const hunk = {
    oldStart: 1,
    oldLines: removed.length,
    newStart: 1,
    newLines: added.length,
    lines: [...removed, ...added],
  };
  const patch = {
    oldFileName: oldName,
    newFileName: newName,
    oldHeader: undefined,
    newHeader: undefined,
    hunks: [hunk],
  };
  return formatPatch(patch, FILE_HEADERS_ONLY);
}
