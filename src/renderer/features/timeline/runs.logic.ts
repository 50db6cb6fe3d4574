// Which entries fold into one line, and what that line says.
import type { LineCounts, ToolCall } from '../../../shared/log/content.ts';
import type { ToolMessage } from '../../../shared/log/messages.ts';
import { countOf } from '../../../shared/text.ts';
import type { Entry } from '../../../shared/thread.ts';
import { isFoldedCall, isWordless, linesChangedBy, withResults } from '../../../shared/tool-calls.ts';
import { ownNameOf } from './tools.ts';

/** By the `seq` of each reply that has some, its calls with no result. */
export function unansweredIn(entries: Entry[]): Map<number, ToolCall[]> {
  const unanswered = new Map<number, ToolCall[]>();
  function* after(index: number): Generator<Entry> {
    for (let entry; (entry = entries[++index]);) yield entry;
  }
  for (const [index, entry] of entries.entries()) {
    if (entry.type !== 'message' || entry.role !== 'assistant' || !entry.tool_calls) continue;
    const calls = withResults(entry.tool_calls, after(index)).flatMap(({ call, result }) =>
      result ? [] : call,
    );
    if (calls.length > 0) unanswered.set(entry.seq, calls);
  }
  return unanswered;
}

/** A turn shows its plan once, where it last changed. */
export function withLatestPlans<Shown extends Entry>(entries: Shown[]): Shown[] {
  const latest = new Map(entries.flatMap(({ type, turn, seq }) => (type === 'plan' ? [[turn, seq]] : [])));
  return entries.filter(({ type, turn, seq }) => type !== 'plan' || latest.get(turn) === seq);
}

const joinsRun = (entry: Entry) => isFoldedCall(entry) || isWordless(entry) || entry.type === 'checkpoint';

/** In order. Calls that follow each other, and the reasoning between them, are one group; all else stands alone. */
export function groupsOf<Shown extends Entry>(entries: Shown[]): [Shown, ...Shown[]][] {
  const groups: [Shown, ...Shown[]][] = [];
  for (const entry of entries) {
    const last = groups.at(-1);
    if (last && joinsRun(last[0]) && joinsRun(entry)) last.push(entry);
    else groups.push([entry]);
  }
  return groups;
}

type Phrase = (calls: ToolMessage[], afterFiles: boolean) => string;

/** A file counts once, however often it was read or changed. An external agent's call may name several. */
const files =
  (verb: string): Phrase =>
  (calls, afterFiles) => {
    const paths = calls.flatMap(
      ({ file, target, call_id }) => file?.path ?? (target.replace(/:\d+$/, '') || call_id).split(', '),
    );
    const count = new Set(paths).size;
    return `${verb} ${afterFiles ? count : countOf(count, 'file')}`;
  };

const counted =
  (verb: string, noun: string): Phrase =>
  (calls) =>
    `${verb} ${countOf(calls.length, noun)}`;

/** Those about files come first, so that only one of them needs the noun. */
const PHRASES: [tools: string[], Phrase][] = [
  [['read'], files('read')],
  [['edit', 'write'], files('edited')],
  [['delete'], files('deleted')],
  [['shell'], counted('ran', 'command')],
  [
    ['grep', 'search', 'list'],
    ({ length }) => `searched ${['once', 'twice'][length - 1] ?? `${length} times`}`,
  ],
  [['fetch'], counted('fetched', 'page')],
  [['todo'], () => 'updated the plan'],
];

/** Such as "Read 12 files, edited 3, ran 2 commands". */
export function summaryOf(calls: ToolMessage[]): string {
  const byPhrase = Map.groupBy(calls, ({ name }) =>
    PHRASES.find(([tools]) => tools.includes(ownNameOf(name))),
  );
  const parts: string[] = [];
  for (const row of PHRASES) {
    const named = byPhrase.get(row);
    if (named) parts.push(row[1](named, parts.length > 0));
  }
  const others = byPhrase.get(undefined)?.length;
  if (others) parts.push(`made ${countOf(others, parts.length > 0 ? 'other call' : 'tool call')}`);
  return parts.join(', ').replace(/^./, (first) => first.toUpperCase());
}

/** Undefined unless the counts of every diff are known. */
export function linesChangedIn(calls: ToolMessage[]): LineCounts | undefined {
  const counts = calls.filter(({ diff }) => diff).map(linesChangedBy);
  if (counts.length === 0 || !counts.every((lines) => lines !== undefined)) return undefined;
  return counts.reduce((sum, lines) => ({
    added: sum.added + lines.added,
    deleted: sum.deleted + lines.deleted,
  }));
}
