import type { CallInput } from '../../shared/search.ts';
import { isShownAsDiff } from '../../shared/tool-calls.ts';
import { addsToResult, findCall, inputOf } from '../store/threads/call-inputs.ts';
import { Masker } from '../workspace/secrets/masker.ts';
import type { Stores } from './stores.ts';
import { currentSecrets } from './thread-secrets.ts';

/** Null if the log does not have the call. What an edit's diff masks is masked in its input too. */
export async function readCallInput(
  stores: Stores<'threads' | 'blobs' | 'secrets'>,
  { id, seq, call_id }: { id: string; seq: number; call_id: string },
): Promise<CallInput | null> {
  const found = await stores.threads.read(id, (thread) => findCall(thread, seq, call_id));
  if (!found) return null;
  const input = inputOf(stores.blobs, found.call);
  if (!found.result || !isShownAsDiff(found.result)) return { ...input, searched: addsToResult(found) };
  return { text: Masker.of(await currentSecrets(stores, id)).mask(input.text), searched: false };
}
