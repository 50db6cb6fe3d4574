import type { Action } from '../../../shared/approval.ts';
import type { ToolMessage } from '../../../shared/log/messages.ts';
import type { Receipt } from '../../../shared/receipts.ts';
import { sha256 } from '../../disk/sha256.ts';
import type { NewReceipt, ReceiptStore } from '../../store/receipts/receipt-store.ts';

/** The receipts of one turn's approved actions. */
export class TurnReceipts {
  readonly #store: ReceiptStore;
  readonly #turn: Omit<NewReceipt, 'tool' | 'input_hash'>;
  readonly #unsettled: Receipt[] = [];

  constructor(store: ReceiptStore, turn: Omit<NewReceipt, 'tool' | 'input_hash'>) {
    this.#store = store;
    this.#turn = turn;
  }

  /** Before the action runs, so that not even a crash leaves one without a receipt. */
  async open(tool: string, action: Action): Promise<void> {
    this.#unsettled.push(
      await this.#store.open({ ...this.#turn, tool, input_hash: sha256(JSON.stringify(action)) }),
    );
  }

  /** If the disk refuses the outcome, the receipt stands as `started`. */
  async settle({ name, status }: Pick<ToolMessage, 'name' | 'status'>): Promise<void> {
    const index = this.#unsettled.findIndex(({ tool }) => tool === name);
    if (index === -1 || status === 'denied') return;
    for (const receipt of this.#unsettled.splice(index, 1))
      await this.#store.settle(receipt, status).catch(() => undefined);
  }

  /** For actions that an agent was allowed and never reported on. */
  async settleRest(): Promise<void> {
    for (const { tool } of [...this.#unsettled]) await this.settle({ name: tool, status: 'unknown' });
  }
}
