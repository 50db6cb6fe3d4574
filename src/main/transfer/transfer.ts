import type { Clock } from '../../shared/clock.ts';
import type { ImportProgress } from '../../shared/transfer.ts';

export interface TransferOptions {
  threadsFolder: string;
  blobsFolder: string;
  locksFolder: string;
  clock: Clock;
  onProgress: (progress: ImportProgress) => void;
}

export class Transfer {
  readonly options: TransferOptions;

  constructor(options: TransferOptions) {
    this.options = options;
  }

  close(): Promise<void> {
    return Promise.resolve();
  }
}
