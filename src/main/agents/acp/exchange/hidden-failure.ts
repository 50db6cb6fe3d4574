// When its model fails, Codex marks its status, gives the error as a reply, and ends the turn as if all were well.
import type { SessionUpdate } from '@agentclientprotocol/sdk';
import { z } from 'zod';
import { textOf } from '../../mcp/content-blocks.ts';

const Status = z.object({ codex: z.object({ threadStatus: z.object({ type: z.string() }) }) });

export class HiddenFailure {
  /** Undefined unless the agent has failed. */
  message: string | undefined;

  /** True if the update was the error's text, and so no part of the reply. */
  absorb(update: SessionUpdate): boolean {
    const status = Status.safeParse(update._meta).data?.codex.threadStatus.type;
    if (status === 'systemError') this.message ??= '';
    else if (status === 'active') this.message = undefined;
    if (this.message === undefined || update.sessionUpdate !== 'agent_message_chunk') return false;
    this.message += textOf(update.content);
    return true;
  }
}
