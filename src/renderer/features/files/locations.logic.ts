export interface Location {
  path: string;
  line?: number;
  column?: number;
}

const LONGEST = 400;
/** As in `a.ts:12`, `a.ts:12:5`, `a.ts:12-20` and `a.ts#L12-L20`. */
const POSITION = /(?::|#L)([1-9]\d{0,8})(?::([1-9]\d{0,8}))?(?:[-–]L?\d+)?$/;
/** It has a folder, an extension or a leading dot, or is a name such as Makefile. */
const PATH = /^(?![a-z]+:\/\/)(?=.*(?:[/\\]|\.[a-z]\w*$|[a-z]file$))[^\n<>|*?"`;=]+$/i;
/** In prose a path must have an extension, and a folder or a line. */
const IN_PROSE =
  /(?<![\p{L}\p{N}_./@~-])((?:[\p{L}\p{N}_.@~-]{0,100}\/){0,20}[\p{L}\p{N}_.-]{1,100}\.[a-z]\w{0,10}(?::\d+(?::\d+)?)?)/giu;

/** What the text would name, if there were such a file. */
export function parseLocation(text: string): Location | undefined {
  if (text.length > LONGEST) return undefined;
  const position = POSITION.exec(text);
  const path = text.slice(0, position?.index);
  const [line, column] = [position?.[1], position?.[2]].map((digits) =>
    digits ? Number(digits) : undefined,
  );
  return PATH.test(path) ? { path, line, column } : undefined;
}

/** Cuts prose so that every second part may be a path. */
export function splitAtPaths(prose: string): string[] {
  const parts = [];
  let end = 0;
  for (const { 0: found, index } of prose.matchAll(IN_PROSE)) {
    if (!/[/:]/.test(found)) continue;
    parts.push(prose.slice(end, index), found);
    end = index + found.length;
  }
  return [...parts, prose.slice(end)];
}

/** A Markdown link's address as a path, if it is one. */
export function pathOfLink(href: string): string {
  const path = href.replace(/^file:\/\//i, '');
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}
