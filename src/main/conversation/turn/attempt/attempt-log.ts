// Appends an attempt's events to the thread, in order.
import { pause } from '../../../../shared/clock.ts';
import { failedWith } from '../../../../shared/errors.ts';
import type { NewEvent } from '../../../../shared/log/events.ts';
import type { AgentEvent } from '../../../agents/agent.ts';
import { Serial } from '../../../disk/serial.ts';
import { inSession } from '../message-ids.ts';
import type { AttemptContext } from './attempt-context.ts';

const SAVE_AGAIN_MS = 1000;

export class AttemptLog {
  readonly #context: AttemptContext;
  readonly #sessionId: string;
  readonly #saves = new Serial();

  constructor(context: AttemptContext, sessionId: string) {
    this.#context = context;
    this.#sessionId = sessionId;
  }

  readonly save = (event: NewEvent): Promise<void> => this.#append(() => event);

  /** A message gets its id when its turn to be written comes, as that depends on the one before. */
  readonly saveFromAgent = (event: AgentEvent): Promise<void> =>
    this.#append(() => inSession(event, this.#sessionId, this.#context.writer.reader));

  /** While the disk refuses, the attempt waits with its text on screen, and goes on once there is space. */
  #append(event: () => NewEvent): Promise<void> {
    const { stores, writer, feed, sender, abandoned } = this.#context;
    return this.#saves.run(async () => {
      for (;;) {
        try {
          await writer.append(event());
          if (feed.live?.unsaved) feed.push({ type: 'unsaved', reason: null });
          return;
        } catch (error) {
          if (!failedWith(error, 'not_saved') || !sender.waits || abandoned.aborted) throw error;
          if (feed.live?.unsaved !== error.message) feed.push({ type: 'unsaved', reason: error.message });
          await pause(stores.clock, SAVE_AGAIN_MS, abandoned);
        }
      }
    });
  }
}
