import type { SystemMessage } from '../../shared/log/messages.ts';
import type { Entry } from '../../shared/thread.ts';

/** The entry as a model should read it: a rewind that took back files behind its messages becomes a note. */
export function withRewindAsNote(entry: Entry): Entry | (SystemMessage & Entry) {
  if (entry.type !== 'rewind' || !entry.stale_files) return entry;
  const { seq, at, turn, stale_files } = entry;
  const text = [
    '[The user has rewound these files. They may be gone, or no longer as the messages above say, so look again before you rely on them:',
    `${stale_files.join('\n')}]`,
  ].join('\n');
  return { type: 'message', role: 'system', id: `rewind-${seq}`, session_id: null, seq, at, turn, text };
}
