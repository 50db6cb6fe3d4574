// A message sent with an idempotency key runs at most once. A repeat is answered from its receipt.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { ClewError, failedWith } from '../../shared/errors.ts';
import type { TurnStatus } from '../../shared/log/events.ts';
import { parseInput } from '../../shared/parse.ts';
import { IdempotencyKey, type Receipt } from '../../shared/receipts.ts';
import type { Entry } from '../../shared/thread.ts';
import { sha256 } from '../disk/sha256.ts';
import { tryLock } from '../disk/lock.ts';
import type { Recovery, Stores } from './stores.ts';
import { recoverIfCrashed } from './turn/recover.ts';
import type { SendRequest } from './turn/send-request.ts';

const OUTCOMES: Record<TurnStatus, Receipt['outcome']> = {
  completed: 'ok',
  failed: 'error',
  stopped: 'stopped',
  interrupted: 'unknown',
};

export interface Once {
  user_id: string;
  key: string;
  /** All that makes the request what it is, as plain data. */
  request: unknown;
}

/** The turn that the key's first use ran. */
export interface Repeat {
  receipt: Receipt;
  /** What followed its prompt, up to its end. */
  entries: Entry[];
}

/** `send` is called only for a new key, and must pass `accepted` on in its request. */
export async function sendOnce<Started extends { done: Promise<{ status: TurnStatus }> }>(
  stores: Stores<Recovery | 'receipts'>,
  { user_id, key, request }: Once,
  send: (accepted: NonNullable<SendRequest['accepted']>) => Promise<Started>,
): Promise<Started | { repeat: Repeat }> {
  const { receipts } = stores;
  const key_hash = sha256(JSON.stringify([user_id, parseInput(IdempotencyKey, key)]));
  const input_hash = sha256(JSON.stringify(request));
  const lockPath = join(stores.locksFolder, `${key_hash}.key`);
  const lock = tryLock(lockPath);
  if (!lock) throw new ClewError('busy', 'The first request with this idempotency key is still running.');
  const release = () => {
    rmSync(lockPath, { force: true });
    lock.release();
  };

  try {
    const earlier = await receipts.findRun(key_hash);
    if (earlier) {
      if (earlier.input_hash !== input_hash)
        throw new ClewError('conflict', 'This idempotency key was used for a different request.');
      const repeat = { receipt: earlier, entries: await turnOf(stores, earlier) };
      release();
      return { repeat };
    }
    let receipt: Receipt | undefined;
    const started = await send(async (thread_id, { seq, session_id }) => {
      receipt = await receipts.open({
        user_id,
        thread_id,
        session_id,
        seq,
        tool: 'run',
        input_hash,
        key_hash,
      });
    });
    const done = started.done.then(async (result) => {
      // The log says how the turn ended, should the disk refuse this.
      if (receipt) await receipts.settle(receipt, OUTCOMES[result.status]).catch(() => undefined);
      release();
      return result;
    });
    return { ...started, done };
  } catch (error) {
    release();
    throw error;
  }
}

async function turnOf(stores: Stores<Recovery>, { thread_id, seq }: Receipt): Promise<Entry[]> {
  const gone = new ClewError(
    'not_found',
    'This request has run already, and its reply has since been deleted or rewound.',
  );
  await recoverIfCrashed(stores, thread_id).catch((error: unknown) => {
    throw failedWith(error, 'not_found') ? gone : error;
  });
  return stores.threads.read(thread_id, (thread) => {
    if (!thread.isVisible(seq) || !thread.at(seq)) throw gone;
    const entries: Entry[] = [];
    for (const entry of thread.after(seq)) {
      entries.push(entry);
      if (entry.type === 'turn_end') break;
    }
    return entries;
  });
}
