// A tool call and its result as the log keeps them, whichever agent made it.
import { oneLine } from '../../shared/text.ts';
import { countLines } from '../../shared/tool-calls.ts';
import type { BlobStore } from '../store/blobs/blob-store.ts';
import { storeText } from '../store/blobs/stored-text.ts';
import type { ToolResult } from './tools/tool.ts';

const TARGET_CHARACTERS = 300;

export const toTarget = (text: string): string => oneLine(text, TARGET_CHARACTERS);

/** `input` is the value of `json`, or undefined if that does not parse. */
export async function storeInput(blobs: BlobStore, json: string, input: unknown) {
  const { text, full } = await storeText(blobs, json);
  return { input: full || input === undefined ? text : input, full_input: full };
}

async function storeDiff(blobs: BlobStore, text: string) {
  const diff = await storeText(blobs, text);
  return { diff, lines: diff.full && countLines(text) };
}

export const storeResult = async (
  blobs: BlobStore,
  { output, status = 'ok', diff, attachments, file }: ToolResult,
) => ({
  ...(typeof output === 'string' ? await storeText(blobs, output) : output),
  status,
  ...(diff !== undefined && (await storeDiff(blobs, diff))),
  attachments,
  file,
});
