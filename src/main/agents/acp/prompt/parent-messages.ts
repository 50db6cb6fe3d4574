// The end of a fork's parent transcript. An external agent is told it, as it may not start the look-up server.
import { open } from 'node:fs/promises';
import { MIB } from '../../../../shared/limits.ts';
import { clipText } from '../../../store/blobs/stored-text.ts';
import { ignoreMissing } from '../../../disk/fs-errors.ts';

/** The transcript holds every output whole, so far more is read than is kept. */
const READ_BYTES = 16 * MIB;
const MOST_MESSAGES = 1000;
const MARKER_LINE = /\n<!-- clew [^\n]*\n/;
const TOOL_RESULT = '## Result of ';

/** Oldest first, each cut to its limit in bytes. None if the transcript is gone. */
export async function parentMessages(
  path: string,
  limits: { message: number; output: number },
): Promise<string[]> {
  await using file = await open(path).catch(ignoreMissing);
  if (!file) return [];
  const { size } = await file.stat();
  const length = Math.min(size, READ_BYTES);
  const { buffer } = await file.read(Buffer.alloc(length), 0, length, size - length);
  // What comes before the first marker is the header, or part of a message.
  return buffer
    .toString()
    .split(MARKER_LINE)
    .slice(1)
    .slice(-MOST_MESSAGES)
    .map((text) => clipText(text.trim(), text.startsWith(TOOL_RESULT) ? limits.output : limits.message));
}
