// Clew's checkpoint engine, driven as a thread drives it.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { Checkpoints } from '../../src/main/workspace/checkpoints/checkpoints.ts';
import { Ledger } from '../../src/main/workspace/checkpoints/ownership/ledger.ts';
import { CheckpointStore } from '../../src/main/workspace/checkpoints/snapshots/store.ts';
import { systemClock } from '../../src/shared/clock.ts';

const thread = 'bench';

export class ClewEngine {
  readonly #home: string;
  readonly #root: string;
  #engine: Checkpoints;
  #seq = 0;
  #steps = 0;

  constructor(home: string, root: string) {
    this.#home = home;
    this.#root = root;
    this.#engine = this.#start();
  }

  get engine(): Checkpoints {
    return this.#engine;
  }

  get author(): { root: string; thread: string } {
    return { root: this.#root, thread };
  }

  get #stores(): string {
    return join(this.#home, 'checkpoints');
  }

  get #turn() {
    return { ...this.author, seq: this.#seq, prompt_seq: this.#seq };
  }

  open(): Promise<unknown> {
    return this.#engine.open(this.#root);
  }

  /** Resolves to the turn's `seq`. */
  async startTurn(): Promise<number> {
    this.#seq++;
    await this.#engine.checkpoint(this.#turn);
    return this.#seq;
  }

  beginCommand(): Promise<void> {
    const step = {
      id: `step ${++this.#steps}`,
      began: Date.now(),
      command: true,
      external: false,
      paths: [],
    };
    return this.#engine.beginStep({ ...this.#turn, step });
  }

  endCommand(): Promise<void> {
    return this.#engine.endStep({ ...this.#turn, id: `step ${this.#steps}`, ended: Date.now() });
  }

  /** The git tree of the turn's latest snapshot. */
  latestTree(): Promise<Buffer> {
    const store = CheckpointStore.of(this.#stores, this.#root);
    const last = Ledger.of(store, thread).read(this.#turn).at(-1);
    const commit = last?.type === 'span' ? last.to : last?.type === 'checkpoint' ? last.snapshot : '';
    return store.git(['rev-parse', `${commit}^{tree}`]);
  }

  summaries(seqs: number[]) {
    return this.#engine.summaries({ ...this.#turn, seqs });
  }

  async rewindTurn(): Promise<void> {
    await this.#engine.beginRestore({ ...this.#turn, point: { seq: this.#seq }, seq: ++this.#seq });
    await this.#engine.commitRestore(this.#root);
  }

  async restart({ empty = false } = {}): Promise<void> {
    await this.close();
    if (empty) rmSync(this.#stores, { recursive: true, force: true });
    this.#engine = this.#start();
  }

  close(): Promise<void> {
    return this.#engine.close();
  }

  #start(): Checkpoints {
    return new Checkpoints({
      storesFolder: this.#stores,
      rescueFolder: join(this.#home, 'rescued'),
      excluded: [],
      home: this.#home,
      // The peer's rounds can take longer than a quiet minute, and packing must not run in the middle of one.
      clock: { now: () => systemClock.now(), after: () => () => undefined },
      sizeLimit: () => Infinity,
      onEvicted: () => undefined,
    });
  }
}
