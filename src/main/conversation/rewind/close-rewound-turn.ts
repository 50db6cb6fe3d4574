import type { ToolMessage } from '../../../shared/log/messages.ts';
import type { ThreadWriter } from '../../store/threads/thread-writer.ts';
import type { Stores } from '../stores.ts';
import { looseEnds } from '../turn/loose-ends.ts';
import { inSession } from '../turn/message-ids.ts';
import { attemptAt, turnChanges } from '../turn/turn-changes.ts';

/** Ends a turn that was rewound to before one of its steps as if it had been stopped there, so Retry can go on. */
export async function closeRewoundTurn(
  stores: Stores<'checkpoints'>,
  writer: ThreadWriter,
  step: ToolMessage,
): Promise<void> {
  const thread = writer.reader;
  for (const event of looseEnds(thread, null, 'rewound'))
    await writer.append(inSession(event, step.session_id, thread));
  const whole = await attemptAt(stores, thread, step.seq);
  const attempt = whole && { ...whole, before_step: step.step };
  const changes = attempt && turnChanges(attempt, await stores.checkpoints.changesOfAttempt(attempt));
  await writer.append({ type: 'turn_end', status: 'stopped', changes });
}
