// What the conventions add to Markdown: `@path`, and !`command`. Neither counts inside code.

export interface Segment {
  kind: 'prose' | 'code' | 'comment' | 'command';
  text: string;
}

const END = '$(?![^])';
const FENCED = `^[ \\t]*(?<fence>\`{3,}(?=[^\`\\n]*$)|~{3,})(?<info>.*)(?<lines>[^]*?)(?:\\n[ \\t]*\\k<fence>[\`~]*[ \\t]*$|${END})`;
const COMMENT = `^[ \\t]*<!--[^]*?(?:(?<closed>-->)[ \\t]*\\n?|${END})`;
const SPAN = '(?<bang>(?<!\\S)!)?(?<!`)(?<ticks>`+)(?!`)(?<inner>(?:.|\\n(?!\\n))+?)(?<!`)\\k<ticks>(?!`)';
const NOT_PROSE = new RegExp([FENCED, COMMENT, SPAN].join('|'), 'gm');

const MENTION = /(?<![^\s(*_])@((?:\\ |\S)+)/g;
const PUNCTUATION = /(?:#.*|[.,;:!?)*_"']{1,9})$/;

function segmentOf({ 0: text, groups = {} }: RegExpExecArray): Segment {
  const { info, lines, bang, inner, closed } = groups;
  if (info?.trim() === '!') return { kind: 'command', text: lines?.trim() ?? '' };
  if (bang) return { kind: 'command', text: inner?.trim() ?? '' };
  return { kind: closed ? 'comment' : 'code', text };
}

export function segmentsOf(markdown: string): Segment[] {
  const segments: Segment[] = [];
  let from = 0;
  for (const match of markdown.matchAll(NOT_PROSE)) {
    segments.push({ kind: 'prose', text: markdown.slice(from, match.index) }, segmentOf(match));
    from = match.index + match[0].length;
  }
  return [...segments, { kind: 'prose', text: markdown.slice(from) }];
}

/** A comment on lines of its own is a note among the file's authors. */
export const withoutComments = (markdown: string): string =>
  markdown.replace(NOT_PROSE, (text: string) => (/^[ \t]*<!--[^]*-->\s*$/.test(text) ? '' : text));

/** Each `@word`, without the punctuation of its sentence. Many name no file: a person, a package. */
export const mentionsIn = (markdown: string): string[] =>
  segmentsOf(markdown)
    .filter(({ kind }) => kind === 'prose')
    .flatMap(({ text }) => [...text.matchAll(MENTION)])
    .map(([, word = '']) => word.replace(PUNCTUATION, '').replaceAll('\\ ', ' '))
    .filter((path) => path !== '');
