// Tells a file's format from its first records.
import { AnyHeader } from '../../../shared/log/events.ts';
import type { SourceRecord } from '../source/records.ts';
import { agentty, agenttyAsObject } from './agentty.ts';
import { chatgpt } from './chatgpt.ts';
import { claudeAi } from './claude-ai.ts';
import { claudeCode } from './claude-code.ts';
import { codex, codexAsObject } from './codex.ts';
import type { Format } from './format.ts';
import { pi } from './pi.ts';

const FORMATS = [codex, pi, claudeCode, agentty, claudeAi, chatgpt, agenttyAsObject, codexAsObject];

/** A history may open with damaged lines or kinds of record that are new, but not with more than these. */
const MAX_RECORDS_TO_RECOGNISE = 100;

export interface Recognised {
  /** `clew` is a thread's own log. */
  format: Format | 'clew' | undefined;
  /** The records that were consumed to detect the format. */
  tried: SourceRecord[];
}

export async function recognise(records: AsyncIterator<SourceRecord, void>): Promise<Recognised> {
  const tried: SourceRecord[] = [];
  while (tried.length < MAX_RECORDS_TO_RECOGNISE) {
    const next = await records.next();
    if (next.done) break;
    tried.push(next.value);
    const { value } = next.value;
    const format = AnyHeader.safeParse(value).success
      ? 'clew'
      : FORMATS.find((each) => each.recognises(value));
    if (format) return { format, tried };
  }
  return { format: undefined, tried };
}
