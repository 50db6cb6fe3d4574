// `receipts.jsonl`. A receipt is written before its action runs and again, with the outcome, after it.
import { closeSync, fstatSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Clock } from '../../../shared/clock.ts';
import { ClewError } from '../../../shared/errors.ts';
import { parseJson } from '../../../shared/parse.ts';
import { Receipt, type ReceiptList } from '../../../shared/receipts.ts';
import { Serial } from '../../../shared/serial.ts';
import { appendLines, type AppendOptions } from '../../disk/append-log.ts';
import { inBatches, writeAtomically } from '../../disk/atomic-write.ts';
import { TimeSlice } from '../../disk/time-slice.ts';
import { makeFolder } from '../../disk/folders.ts';
import { unlessMissing } from '../../disk/fs-errors.ts';
import { linesOf, readLinesBackward } from '../../disk/lines.ts';
import { waitForLock } from '../../disk/lock.ts';
import { newId } from '../threads/thread-store.ts';

export type NewReceipt = Omit<Receipt, 'id' | 'created_at' | 'outcome'>;

export class ReceiptStore {
  readonly #path: string;
  readonly #lock: string;
  readonly #clock: Clock;
  readonly #writes = new Serial();

  constructor(path: string, lock: string, clock: Clock) {
    this.#path = path;
    this.#lock = lock;
    this.#clock = clock;
  }

  async open(fields: NewReceipt): Promise<Receipt> {
    const receipt: Receipt = {
      id: newId(),
      created_at: this.#clock.now().toISOString(),
      ...fields,
      outcome: 'started',
    };
    await this.#append(receipt, { sync: true });
    return receipt;
  }

  /** It is not synced. If a power cut takes it, the receipt stands as `started`. */
  settle(receipt: Receipt, outcome: Receipt['outcome']): Promise<void> {
    return this.#append({ ...receipt, outcome }, { sync: false });
  }

  /** The latest to begin first. The cursor is a receipt's id, which stays true when a sweep rewrites the file. */
  async list({
    user_id,
    cursor,
    limit,
  }: {
    user_id?: string;
    cursor?: string;
    limit: number;
  }): Promise<ReceiptList> {
    const items: Receipt[] = [];
    let reached = cursor === undefined;
    for await (const receipt of this.#newestFirst(
      user_id === undefined ? '' : `"user_id":${JSON.stringify(user_id)}`,
    )) {
      if (user_id !== undefined && receipt.user_id !== user_id) continue;
      if (items.length === limit) return { items, next_cursor: items.at(-1)?.id ?? null };
      if (reached) items.push(receipt);
      reached ||= receipt.id === cursor;
    }
    if (!reached) throw new ClewError('invalid', 'cursor: Not the id of a receipt');
    return { items, next_cursor: null };
  }

  async findRun(key_hash: string): Promise<Receipt | undefined> {
    for await (const receipt of this.#newestFirst(key_hash))
      if (receipt.key_hash === key_hash) return receipt;
    return undefined;
  }

  /** A line that does not parse is kept. */
  async removeOlder(time: number, dryRun: boolean): Promise<number> {
    const isOld = (receipt: Receipt | undefined) =>
      receipt !== undefined && Date.parse(receipt.created_at) <= time;
    let count = 0;
    for await (const receipt of this.#newestFirst('')) if (isOld(receipt)) count++;
    if (count === 0 || dryRun) return count;
    const kept = () =>
      linesOf(this.#path).map((line) => (isOld(parseJson(Receipt, line)) ? '' : `${line}\n`));
    await this.#locked(() => writeAtomically(this.#path, inBatches(kept())));
    return count;
  }

  /** Each receipt once, at the place where it began and with its last outcome. Only lines that hold `text` are parsed. */
  async *#newestFirst(text: string): AsyncGenerator<Receipt> {
    const descriptor = unlessMissing(() => openSync(this.#path, 'r'));
    if (descriptor === undefined) return;
    const settled = new Map<string, Receipt>();
    const slice = new TimeSlice();
    try {
      for (const bytes of readLinesBackward(descriptor, fstatSync(descriptor).size)) {
        if (slice.expired) await slice.yield();
        const receipt = bytes.includes(text) ? parseJson(Receipt, bytes.toString()) : undefined;
        if (!receipt) continue;
        if (receipt.outcome !== 'started') settled.set(receipt.id, receipt);
        else yield settled.get(receipt.id) ?? receipt;
        if (receipt.outcome === 'started') settled.delete(receipt.id);
      }
      // Receipts whose first line is damaged, or was removed by a sweep while the action ran.
      yield* settled.values();
    } finally {
      closeSync(descriptor);
    }
  }

  #append(receipt: Receipt, { sync }: AppendOptions): Promise<void> {
    makeFolder(dirname(this.#path));
    return this.#locked(() => appendLines(this.#path, [receipt], { create: true, sync }));
  }

  #locked(write: () => Promise<void>): Promise<void> {
    return this.#writes.run(async () => {
      const lock = await waitForLock(this.#lock);
      await write().finally(() => lock.release());
    });
  }
}
