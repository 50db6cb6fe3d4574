import type { CheckpointRow } from '../../../../shared/rewind.ts';
import type { Entry } from '../../../../shared/thread.ts';
import { firstLine } from '../../../ui/format.logic.ts';
import { asTyped } from '../draft/draft.logic.ts';

/** The turns that begin among the entries, newest first. */
export const turnsOf = (entries: Entry[]): CheckpointRow[] =>
  entries
    .flatMap((entry) =>
      entry.type === 'message' && entry.role === 'user'
        ? [
            {
              turn: entry.turn,
              prompt_seq: entry.seq,
              prompt: firstLine(asTyped(entry)),
              created_at: entry.at,
            },
          ]
        : [],
    )
    .reverse();
