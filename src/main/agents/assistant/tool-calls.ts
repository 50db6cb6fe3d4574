// A call that the model asked for: as it is stored, and running it.
import { z } from 'zod';
import { messageOf } from '../../../shared/errors.ts';
import type { ToolCall } from '../../../shared/log/content.ts';
import { parseJson } from '../../../shared/parse.ts';
import type { BlobStore } from '../../store/blobs/blob-store.ts';
import { Denied, type Turn } from '../agent.ts';
import { storeInput, storeResult, toTarget } from '../stored-call.ts';
import type { Tool, ToolResult } from '../tools/tool.ts';
import type { RequestedCall } from './stream-reply.ts';

export interface PendingCall {
  stored: ToolCall;
  run(turn: Turn): Promise<ToolResult>;
}

export async function prepareCall(
  call: RequestedCall,
  tools: Tool[],
  blobs: BlobStore,
): Promise<PendingCall> {
  const { id, name, json, provider_data } = call;
  const tool = tools.find((candidate) => candidate.name === name);
  const input = parseJson(z.unknown(), json.trim() || '{}');
  const target = toTarget(tool?.target(input) ?? '');
  return {
    stored: { id, name, target, ...(await storeInput(blobs, json, input)), provider_data },
    async run(turn) {
      if (!tool)
        throw new Error(
          `There is no tool "${name}". There are: ${tools.map((known) => known.name).join(', ')}.`,
        );
      if (input === undefined) throw new Error('The input is not valid JSON.');
      return tool.run(input, turn);
    },
  };
}

/** Whatever happens, the call gets a result. */
export async function runCall(call: PendingCall, turn: Turn, blobs: BlobStore): Promise<void> {
  const { id: call_id, name, target } = call.stored;
  turn.show({ type: 'tool', call_id, name, target });

  // The time shown is the tool's own, without the user's time to decide.
  let started = performance.now();
  const timed: Turn = {
    ...turn,
    async approve(tool, action) {
      await turn.approve(tool, action).finally(() => (started = performance.now()));
    },
  };
  const store = (result: ToolResult) => storeResult(blobs, result);
  const result = await call
    .run(timed)
    .then(store)
    .catch((error: unknown) =>
      turn.signal.aborted
        ? store({ output: 'Stopped by the user.', status: 'stopped' })
        : store({ output: messageOf(error), status: error instanceof Denied ? 'denied' : 'error' }),
    );
  const duration_ms = Math.round(performance.now() - started);
  await turn.save({ type: 'message', role: 'tool', call_id, name, target, duration_ms, ...result });
}
