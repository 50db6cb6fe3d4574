// Every process that bears one mark. They are ended if Clew dies before them.
import { text } from 'node:stream/consumers';
import { pause, type Clock } from '../../../shared/clock.ts';
import { ClewError } from '../../../shared/errors.ts';
import { bearsMark, forkCount, HAS_PROC, LIST_MARKED, markedInProc, newMark } from './marks.ts';
import { outputsOf, startProgram, watchdog } from './start-program.ts';

const POLL_MS = 500;
const KILL_POLL_MS = 50;
const KILL_ROUNDS = 100;

export class Descendants {
  readonly mark = newMark();
  readonly #origin = { pid: 1, forks: HAS_PROC ? forkCount() : 0 };
  readonly #clock: Clock;
  /** Aborts once they are known to be gone. */
  readonly #none = new AbortController();

  constructor(clock: Clock) {
    this.#clock = clock;
    watchdog?.watchMark(this.mark);
  }

  /** Older processes then need not be looked at. */
  beganWith(pid: number): void {
    this.#origin.pid = pid;
  }

  /** Windows has no marks. There a job object ends them with Clew. */
  async list(): Promise<number[]> {
    if (process.platform === 'win32') return [];
    if (HAS_PROC) return markedInProc(this.mark, this.#origin);
    const { stdout } = outputsOf(startProgram('/bin/sh', ['-c', LIST_MARKED, 'sh', this.mark], {}));
    return (await text(stdout)).split('\n').filter(Boolean).map(Number);
  }

  /** Resolves once none is left. No more may be started from outside. */
  async gone(): Promise<void> {
    const isLeft = (pid: number) => HAS_PROC && bearsMark(pid, this.mark);
    for (let known = await this.list(); known.length > 0;) {
      await pause(this.#clock, POLL_MS, this.#none.signal);
      // Asking after those that it knows is cheaper than reading all processes.
      if (!known.some(isLeft)) known = await this.list();
    }
    this.release();
  }

  /** Asks each to leave, and waits for that, up to a limit. */
  async terminate(ms: number): Promise<void> {
    signalEach(await this.list(), 'SIGTERM');
    for (let waited = 0; waited < ms && (await this.list()).length > 0; waited += KILL_POLL_MS)
      await pause(this.#clock, KILL_POLL_MS);
  }

  async kill(): Promise<void> {
    for (let round = 0, left = await this.list(); left.length > 0; round++, left = await this.list()) {
      if (round === KILL_ROUNDS)
        throw new ClewError(
          'unavailable',
          `Process ${left.join(', ')} could not be stopped. It may be another user's.`,
        );
      signalEach(left, 'SIGKILL');
      await pause(this.#clock, KILL_POLL_MS);
    }
    this.#none.abort();
  }

  release(): void {
    watchdog?.releaseMark(this.mark);
  }
}

function signalEach(pids: number[], signal: NodeJS.Signals): void {
  for (const pid of pids) {
    try {
      process.kill(pid, signal);
    } catch {
      // Gone already, or another user's, which the next look then finds.
    }
  }
}
