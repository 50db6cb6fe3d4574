// Where a fenced block of code begins and ends, in the cases in which CommonMark goes against the writer.

/** Such as the `~~~^^^` under a line of a traceback, or a row of tildes under a title. */
const UNDERLINE = /^ {0,3}(?:~{5,} *(?:\n|$)|~{3,}[ ~]*\^)/;
const DOCUMENT = /^(`{3,})(?:md|markdown) *\n/;

export const isUnderline = (source: string): boolean => UNDERLINE.test(source);

/** A block of Markdown. It may hold blocks of its own, whose fences are as long as the outer one. */
export function documentAt(source: string): { raw: string; text: string } | undefined {
  const [opener, ticks] = DOCUMENT.exec(source) ?? [];
  if (!opener) return undefined;
  let depth = 0;
  for (const { 0: line, 1: info, index } of source.matchAll(
    new RegExp(`^ {0,3}${ticks}\`*([^\`\n]*)$`, 'gm'),
  )) {
    depth += info?.trim() ? 1 : -1;
    if (depth === 0)
      return { raw: source.slice(0, index + line.length), text: source.slice(opener.length, index - 1) };
  }
  return { raw: source, text: source.slice(opener.length) };
}
