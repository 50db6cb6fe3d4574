import { oneLine } from '../../../shared/text.ts';
import type { Thread } from '../../../shared/thread.ts';

const SHORT_CHARACTERS = 40;

export const titleOf = ({ title }: Thread): string => title || 'Untitled thread';

/** For the middle of a sentence. */
export function shortTitleOf(thread: Thread): string {
  const short = oneLine(titleOf(thread), SHORT_CHARACTERS);
  return short === titleOf(thread) ? short : `${short}…`;
}
