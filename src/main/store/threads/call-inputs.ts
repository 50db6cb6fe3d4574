// What tools were given. It is stored with the reply that made the calls, and shown with their results.
import { z } from 'zod';
import type { StoredText, ToolCall } from '../../../shared/log/content.ts';
import type { Message } from '../../../shared/log/messages.ts';
import { parseJson } from '../../../shared/parse.ts';
import { SEARCHED_BYTES } from '../../../shared/search.ts';
import {
  fieldsOf,
  inputAsText,
  isShownAsDiff,
  withResults,
  type CallAndResult,
} from '../../../shared/tool-calls.ts';
import type { BlobStore } from '../blobs/blob-store.ts';
import { readWhole } from '../blobs/stored-text.ts';
import { MESSAGE_KINDS, type ThreadReader } from './thread-reader.ts';

export const callsIn = (message: Message): ToolCall[] =>
  message.role === 'assistant' ? (message.tool_calls ?? []) : [];

/** One that is too large to parse stays JSON, to be read a part at a time. */
export function inputOf(blobs: BlobStore, { input, full_input: full }: ToolCall): StoredText {
  const text = inputAsText(input);
  if (!full) return { text };
  if (full.size > SEARCHED_BYTES) return { text, full };
  const json = readWhole(blobs, { text, full });
  return { text: inputAsText(parseJson(z.unknown(), json) ?? json) };
}

/** False if the result's line or diff already says it, so that no text is found twice. */
export function addsToResult({ call, result }: CallAndResult): boolean {
  if (!result) return true;
  const isInLine = (value: unknown) => typeof value !== 'string' || result.target.includes(value);
  return !isShownAsDiff(result) && !fieldsOf(call.input).every(({ value }) => isInLine(value));
}

/** The message may be one that a rewind has hidden. */
function callsWithResults(thread: ThreadReader, message: Message): CallAndResult[] {
  const { seq } = message;
  const calls = callsIn(message);
  if (calls.length === 0) return [];
  const later = thread.isVisible(seq)
    ? thread.after(seq, MESSAGE_KINDS)
    : thread.within([[seq + 1, thread.summary.last_seq]], MESSAGE_KINDS);
  return withResults(calls, later);
}

/** The message's calls in whose input a search looks. */
export const searchedCalls = (thread: ThreadReader, message: Message): CallAndResult[] =>
  callsWithResults(thread, message).filter(addsToResult);

/** The call whose result is at `seq`, or else one up to there that has none yet. */
export function findCall(thread: ThreadReader, seq: number, callId: string): CallAndResult | undefined {
  const [reply] = thread.before(seq + 1, ['assistant']);
  const pairs = reply?.type === 'message' ? callsWithResults(thread, reply) : [];
  const named = pairs.filter(({ call }) => call.id === callId);
  return named.find(({ result }) => result?.seq === seq) ?? named.find(({ result }) => !result);
}
