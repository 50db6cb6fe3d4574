// A reply's calls as a reader sees them: each with its result, and its input as plain text.
import type { LineCounts, StoredText, ToolCall } from './log/content.ts';
import type { ToolMessage } from './log/messages.ts';
import type { Entry } from './thread.ts';

export interface CallAndResult {
  call: ToolCall;
  result?: ToolMessage;
}

/** `later` are the entries after the reply. Some servers give several calls one id, so a result answers only one. */
export function withResults(calls: ToolCall[], later: Iterable<Entry>): CallAndResult[] {
  const pairs: CallAndResult[] = calls.map((call) => ({ call }));
  for (const entry of later) {
    if (entry.type !== 'message' || entry.role === 'system') continue;
    if (entry.role !== 'tool') break;
    const answered = pairs.find(({ call, result }) => !result && call.id === entry.call_id);
    if (answered) answered.result = entry;
  }
  return pairs;
}

/** The diff then says all that the input does, and has its secrets masked. */
export const isShownAsDiff = ({ name, diff }: ToolMessage): boolean =>
  diff !== undefined && (name === 'edit' || name === 'write');

/** An agent is told why its edit was not made, and not what it would have changed. */
export const madeDiff = ({ status, diff }: ToolMessage): StoredText | undefined =>
  status === 'ok' ? diff : undefined;

/** The values in some JSON, each under a name such as `edits.0.path`. */
export function fieldsOf(input: unknown): { name: string; value: unknown }[] {
  const fields = [];
  const left = [{ name: '', value: input }];
  for (let field; (field = left.pop());) {
    const { name, value } = field;
    if (typeof value !== 'object' || value === null) fields.push(field);
    else
      for (const [key, inner] of Object.entries(value).reverse())
        left.push({ name: name === '' ? key : `${name}.${key}`, value: inner });
  }
  return fields;
}

/** With no quotes or escapes, so that a script can be copied and run. A text that stands alone needs no name. */
export function inputAsText(input: unknown): string {
  const fields = fieldsOf(input ?? {});
  if (fields.length === 1 && typeof fields[0]?.value === 'string') return fields[0].value;
  return fields
    .map(({ name, value }) => `${name}:${String(value).includes('\n') ? '\n' : ' '}${String(value)}`)
    .join('\n');
}

export function countLines(diff: string): LineCounts {
  const hunks = diff.slice(Math.max(0, diff.search(/^@@ /m)));
  const count = (sign: RegExp) => hunks.matchAll(sign).reduce((sum) => sum + 1, 0);
  return { added: count(/\n\+/g), deleted: count(/\n-/g) };
}

/** Undefined if it has no diff, or if an older Clew stored a long one without its counts. */
export const linesChangedBy = ({ diff, lines }: ToolMessage): LineCounts | undefined =>
  lines ?? (diff && !diff.full ? countLines(diff.text) : undefined);

/** A call that went well and is over. What failed, still runs or speaks to the user always has its own line. */
export const isFoldedCall = (entry: Entry): entry is Entry & ToolMessage =>
  entry.type === 'message' &&
  entry.role === 'tool' &&
  entry.status === 'ok' &&
  entry.program === undefined &&
  entry.name !== 'ask_user';

/** A reply that only makes calls. It may have reasoning. */
export const isWordless = (entry: Entry): boolean =>
  entry.type === 'message' &&
  entry.role === 'assistant' &&
  !!entry.tool_calls?.length &&
  !entry.interrupted &&
  entry.text.trim() === '';

const FOLDED_ROWS = 1 / 8;

/** How many rows it counts as in a page. What folds takes little room, so a screen needs more of it. */
export const rowsOf = (entry: Entry): number => (isFoldedCall(entry) || isWordless(entry) ? FOLDED_ROWS : 1);

/** The first entries, as many as make so many rows. */
export function takeRows<Taken extends Entry>(entries: Iterable<Taken>, rows: number): Taken[] {
  const taken: Taken[] = [];
  if (rows <= 0) return taken;
  for (const entry of entries) {
    taken.push(entry);
    if ((rows -= rowsOf(entry)) <= 0) break;
  }
  return taken;
}

export const rowsIn = (entries: Entry[]): number => entries.reduce((rows, entry) => rows + rowsOf(entry), 0);
