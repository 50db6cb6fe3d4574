import type { ToolMessage } from '../../../shared/log/messages.ts';
import type { ThreadWriter } from '../../store/threads/thread-writer.ts';
import type { Stores } from '../stores.ts';
import { looseEnds } from '../turn/loose-ends.ts';
import { inSession } from '../turn/message-ids.ts';
import { turnChanges } from '../turn/turn-changes.ts';
import { whereIs } from './checkpoint-rows.ts';

/** Ends a turn that was rewound to before one of its steps as if it had been stopped there, so Retry can go on. */
export async function closeRewoundTurn(
  stores: Stores<'checkpoints'>,
  writer: ThreadWriter,
  step: ToolMessage,
): Promise<void> {
  const thread = writer.reader;
  for (const event of looseEnds(thread, null, 'rewound'))
    await writer.append(inSession(event, step.session_id, thread));
  const start = thread
    .before(step.seq, ['user', 'other'])
    .find((entry) => entry.type === 'turn_retry' || entry.type === 'message');
  const logged = start && 'place' in start ? start.place?.checkpoint_root : undefined;
  let changes;
  if (start && logged) {
    const attempt = {
      root: await whereIs(stores, thread, logged),
      thread: thread.id,
      seq: start.seq,
      before_step: step.step,
    };
    changes = turnChanges(attempt, await stores.checkpoints.changesOfAttempt(attempt));
  }
  await writer.append({ type: 'turn_end', status: 'stopped', changes });
}
