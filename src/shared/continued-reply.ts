// A reply that was cut off and taken up by Retry is two messages in the log, and one reply to its reader.
import type { AssistantMessage } from './log/messages.ts';
import type { Entry } from './thread.ts';

type Reply = Entry & AssistantMessage;

const FENCE = /^[ \t]*(`{3,}|~{3,})(.*)$/gm;
const REOPENED = /^\s*(?:`{3,}|~{3,})[\w+#.-]+[ \t]*\n/;

function endsInCode(text: string): boolean {
  let open: string | undefined;
  for (const [, fence = '', rest = ''] of text.matchAll(FENCE)) {
    if (open === undefined) open = rest.includes('`') ? undefined : fence;
    else if (fence.startsWith(open) && rest.trim() === '') open = undefined;
  }
  return open !== undefined;
}

/** Models are asked to go on from the last character. Some start over, and some open their code block again. */
export function joinReply(start: string, rest: string): string {
  if (rest.startsWith(start)) return rest;
  if (!REOPENED.test(rest) || !endsInCode(start)) return start + rest;
  const code = rest.replace(REOPENED, '');
  const lineStart = start.lastIndexOf('\n') + 1;
  return code.startsWith(start.slice(lineStart)) ? start.slice(0, lineStart) + code : start + code;
}

const isReply = (entry: Entry): entry is Reply =>
  entry.type === 'message' && entry.role === 'assistant' && !entry.command;

const isCutOff = (entry: Entry): entry is Reply =>
  isReply(entry) && entry.interrupted === true && entry.text !== '' && !entry.tool_calls?.length;

const isSpeech = (entry: Entry) => entry.type === 'message' && entry.role !== 'system';

/** All that it said was that the reply broke off. */
const isMended = (entry: Entry) =>
  entry.type === 'turn_end' && !entry.changes?.file_count && !entry.changes?.unsure;

/** Each such reply as its last message, with all the text. The message at `apart` is left as it is. */
export function* withRepliesJoined<Shown extends Entry>(
  entries: Iterable<Shown>,
  apart?: number,
): Generator<Shown> {
  let cut: (Shown & Reply) | undefined;
  let between: Shown[] = [];
  for (let entry of entries) {
    if (cut && !isSpeech(entry)) {
      between.push(entry);
      continue;
    }
    if (cut && isReply(entry) && entry.seq !== apart) {
      yield* between.filter((other) => !isMended(other));
      const reasoning = [...(cut.reasoning ?? []), ...(entry.reasoning ?? [])];
      entry = { ...entry, text: joinReply(cut.text, entry.text), reasoning };
    } else if (cut) yield* [cut, ...between];
    between = [];
    cut = isCutOff(entry) && entry.seq !== apart ? entry : undefined;
    if (!cut) yield entry;
  }
  if (cut) yield* [cut, ...between];
}

/** Leaves out the first parts of each such reply. */
export function* withoutContinued<Shown extends Entry>(newestFirst: Iterable<Shown>): Generator<Shown> {
  let next: Entry | undefined;
  for (const entry of newestFirst) {
    if (!next || !isReply(next) || !isCutOff(entry)) yield entry;
    if (isSpeech(entry)) next = entry;
  }
}

/** The `seq` of the first part of a reply that these entries leave cut off, if they do. */
export function startOfCutReply(newestFirst: Iterable<Entry>): number | undefined {
  let start: number | undefined;
  for (const entry of newestFirst) {
    if (isCutOff(entry)) start = entry.seq;
    else if (isSpeech(entry)) break;
  }
  return start;
}

/** While a retry runs: the reply that its stream continues, and the entries without it. */
export function splitContinued<Shown extends Entry>(entries: Shown[]): { shown: Shown[]; start: string } {
  const index = entries.findLastIndex(isSpeech);
  const [cut, ...later] = index === -1 ? [] : entries.slice(index);
  const isRetried =
    later.findLast(({ type }) => type === 'turn_retry' || type === 'turn_end')?.type === 'turn_retry';
  if (!cut || !isCutOff(cut) || !isRetried) return { shown: entries, start: '' };
  return {
    shown: [...entries.slice(0, index), ...later.filter((entry) => !isMended(entry))],
    start: cut.text,
  };
}
