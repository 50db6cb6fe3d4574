// The calls of one reply: as they are stored, and taking them through the gate.
import { z } from 'zod';
import { messageOf } from '../../../shared/errors.ts';
import type { ToolCall } from '../../../shared/log/content.ts';
import { parseJson } from '../../../shared/parse.ts';
import type { BlobStore } from '../../store/blobs/blob-store.ts';
import type { Attempt } from '../agent.ts';
import { Denied, type Plan } from '../gate.ts';
import { storeInput, storeResult, toTarget } from '../stored-call.ts';
import type { Tool, ToolResult } from '../tools/tool.ts';
import type { RequestedCall } from './stream-reply.ts';

const MOST_READS_AT_ONCE = 8;

type Caller = Pick<Attempt, 'gate' | 'signal'>;

export interface PendingCall {
  stored: ToolCall;
  readOnly: boolean;
  plan(): Promise<Plan<ToolResult>>;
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
    readOnly: tool?.readOnly ?? false,
    async plan() {
      if (!tool)
        throw new Error(
          `There is no tool "${name}". There are: ${tools.map((known) => known.name).join(', ')}.`,
        );
      if (input === undefined) throw new Error('The input is not valid JSON.');
      return tool.plan(input);
    },
  };
}

/** Neighbouring reads run side by side, and any other call alone. Results are saved in the order asked. */
export async function runCalls(calls: PendingCall[], attempt: Caller, blobs: BlobStore): Promise<void> {
  for (const batch of inBatches(calls)) {
    attempt.signal.throwIfAborted();
    for (const save of await Promise.all(batch.map((call) => runCall(call, attempt, blobs)))) await save();
  }
  attempt.signal.throwIfAborted();
}

function inBatches(calls: PendingCall[]): PendingCall[][] {
  const batches: PendingCall[][] = [];
  for (const call of calls) {
    const last = batches.at(-1);
    if (call.readOnly && last?.[0]?.readOnly && last.length < MOST_READS_AT_ONCE) last.push(call);
    else batches.push([call]);
  }
  return batches;
}

/** Whatever happens, the call gets a result. Resolves to the way to save it. */
async function runCall(pending: PendingCall, { gate, signal }: Caller, blobs: BlobStore) {
  const { id: call_id, name, target } = pending.stored;
  const call = gate.open(call_id);
  call.show(name, target);
  const store = (result: ToolResult) => storeResult(blobs, result);
  const result = await pending
    .plan()
    .then((plan) => call.perform(name, plan))
    .then(store)
    .catch((error: unknown) =>
      signal.aborted
        ? store({ output: 'Stopped by the user.', status: 'stopped' })
        : store({ output: messageOf(error), status: error instanceof Denied ? 'denied' : 'error' }),
    );
  const { duration_ms } = call;
  return () => call.save({ type: 'message', role: 'tool', call_id, name, target, duration_ms, ...result });
}
