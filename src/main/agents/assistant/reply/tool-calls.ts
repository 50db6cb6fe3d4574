// The calls of one reply: as they are stored, and taking them through the gate.
import { messageOf } from '../../../../shared/errors.ts';
import type { ToolCall, ToolStatus } from '../../../../shared/log/content.ts';
import type { BlobStore } from '../../../store/blobs/blob-store.ts';
import type { Attempt } from '../../agent.ts';
import { Denied, type Plan } from '../../gate.ts';
import { storeInput, storeResult, toTarget } from '../../stored-call.ts';
import type { Tool, ToolResult } from '../../tools/tool.ts';
import type { RequestedCall } from './reply-builder.ts';
import { coerceInput, readInput } from './tool-input.ts';

const MOST_READS_AT_ONCE = 8;

type Caller = Pick<Attempt, 'gate' | 'signal'>;

export interface PendingCall {
  stored: ToolCall;
  readOnly: boolean;
  plan(): Promise<Plan<ToolResult>>;
}

/** Small models change a name's case, or keep the prefix that their template gave it. */
function findTool(tools: Tool[], name: string): Tool | undefined {
  const bare = name.replace(/^functions\./, '').toLowerCase();
  return tools.find((tool) => tool.name === name) ?? tools.find((tool) => tool.name.toLowerCase() === bare);
}

export async function prepareCall(
  call: RequestedCall,
  tools: Tool[],
  blobs: BlobStore,
): Promise<PendingCall> {
  const { id, json, provider_data } = call;
  const tool = findTool(tools, call.name);
  const name = tool?.name ?? call.name;
  const given = readInput(json);
  const input = tool ? coerceInput(given, tool.schema) : given;
  const target = toTarget(tool?.target(input) ?? '');
  return {
    stored: { id, name, target, ...(await storeInput(blobs, json, given)), provider_data },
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
export async function runCalls(
  calls: PendingCall[],
  attempt: Caller,
  blobs: BlobStore,
): Promise<ToolStatus[]> {
  const statuses: ToolStatus[] = [];
  for (const batch of inBatches(calls)) {
    attempt.signal.throwIfAborted();
    for (const { status, save } of await Promise.all(batch.map((call) => runCall(call, attempt, blobs)))) {
      await save();
      statuses.push(status);
    }
  }
  attempt.signal.throwIfAborted();
  return statuses;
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

/** Whatever happens, the call gets a result. Resolves to its status and the way to save it. */
async function runCall(pending: PendingCall, { gate, signal }: Caller, blobs: BlobStore) {
  const { id: call_id, name, target } = pending.stored;
  const call = gate.open(call_id);
  call.show(name, target);
  const store = (result: ToolResult) => storeResult(blobs, result);
  const failure = (error: unknown): ToolResult =>
    signal.aborted
      ? { output: 'Stopped by the user.', status: 'stopped' }
      : { output: messageOf(error), status: error instanceof Denied ? 'denied' : 'error' };
  const perform = (plan: Plan<ToolResult>) =>
    call
      .perform(name, plan)
      .catch(async (error: unknown) => ({ ...failure(error), diff: await call.unmadeDiff(plan, error) }));
  const result = await pending
    .plan()
    .then(perform)
    .then(store)
    .catch((error: unknown) => store(failure(error)));
  const { duration_ms } = call;
  const save = () =>
    call.save({ type: 'message', role: 'tool', call_id, name, target, duration_ms, ...result });
  return { status: result.status, save };
}
