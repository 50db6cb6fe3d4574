import type { ReviewComment } from '../../../../shared/review-draft.ts';
import type { Line } from '../../diff/index.ts';
import { markOf } from './marks.logic.ts';

const SIGNS = { added: '+', deleted: '-', same: ' ' };
/** Of a longer range, only this many lines at each end are quoted. */
const QUOTED_AT_EACH_END = 30;
const QUOTED_LENGTH = 400;

function quoteOf(lines: Line[]): string {
  const quote = (some: Line[]) =>
    some.map(
      ({ kind, text }) =>
        SIGNS[kind] +
        (text.length > QUOTED_LENGTH ? `${text.slice(0, QUOTED_LENGTH).toWellFormed()}…` : text),
    );
  const left = lines.length - 2 * QUOTED_AT_EACH_END;
  if (left <= 1) return quote(lines).join('\n');
  return [
    ...quote(lines.slice(0, QUOTED_AT_EACH_END)),
    `… ${left} more lines …`,
    ...quote(lines.slice(-QUOTED_AT_EACH_END)),
  ].join('\n');
}

/** A comment with no text yet, on these lines of a file. */
export function commentOn(id: string, path: string, lines: Line[]): ReviewComment | undefined {
  const [first, last] = [lines[0], lines.at(-1)];
  if (!first || !last) return undefined;
  const mark = markOf(last);
  const span = Math.max(last[mark.side] - first[mark.side], 0) + 1;
  return { id, path, mark, span, quote: quoteOf(lines), text: '' };
}

/** As in "lines 12–14". `line` is where its last line is now, if that is known. */
export function linesOf({ mark, span }: ReviewComment, line?: Line): string {
  const last = (line ?? mark)[mark.side];
  const numbers = span === 1 ? `line ${last}` : `lines ${Math.max(last - span + 1, 1)}–${last}`;
  return mark.side === 'old' ? `old ${numbers}` : numbers;
}

export interface PlacedComment {
  comment: ReviewComment;
  line?: Line;
  outdated: boolean;
}

/** The one message that takes all the comments to the agent. */
export function messageFor(comments: PlacedComment[]): string {
  const sections = comments.map(({ comment, line, outdated }) => {
    const ticks = (comment.quote.match(/`+/g) ?? []).map((run) => run.length + 1);
    const fence = '`'.repeat(Math.max(3, ...ticks));
    const place = `${comment.path}, ${linesOf(comment, line)}${outdated ? ' (changed since)' : ''}:`;
    const quoted = comment.quote === '' ? [] : [`${fence}diff`, comment.quote, fence];
    return [place, ...quoted, comment.text.trim()].join('\n');
  });
  return [
    `Please address ${comments.length === 1 ? 'this review comment' : 'these review comments'}.`,
    ...sections,
  ].join('\n\n');
}
