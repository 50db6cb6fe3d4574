// Follows the turns that other processes run, such as `clew run`. Only their logs and their locks tell of them.
import { EventEmitter } from 'node:events';
import { ClewError } from '../../../shared/errors.ts';
import type { TurnEnd } from '../../../shared/log/events.ts';
import type { Thread } from '../../../shared/thread.ts';
import { tryLock } from '../../disk/lock.ts';
import { Serial } from '../../disk/serial.ts';
import type { ThreadReader } from '../../store/threads/thread-reader.ts';
import type { Recovery, Stores } from '../stores.ts';
import { recoverIfCrashed } from './recover.ts';
import { requestStop } from './stop-request.ts';
import type { Turns } from './turns.ts';

/** A thread that is at work is among those that were last written to. */
export const RECENT_THREADS = 30;
/** A crash writes nothing, so it is found only by trying the lock. */
const RECHECK_MS = 2000;
/** Only its log tells of another machine's turn, so after this it is no longer shown as working. */
const LONGEST_SILENCE_MS = 15 * 60_000;
/** Time for a command to be killed and the last snapshot to be taken. */
const STOP_WAIT_MS = 10_000;
const ON_OTHER_MACHINE = 'This turn runs on another machine, and can be stopped only there.';
const NOT_STOPPED =
  'Another process runs this turn, and has not stopped it yet. If that is suspended or an older Clew, stop the turn there.';

type Host = Stores<Recovery | 'picker' | 'clock'> & { turns: Turns };

interface Events {
  changed: [];
  ended: [thread: Thread, status: TurnEnd['status']];
}

const isJustImported = ({ summary }: ThreadReader) => summary.last_import?.seq === summary.last_seq;

export class OutsideTurns extends EventEmitter<Events> {
  readonly #host: Host;
  readonly #running = new Set<string>();
  readonly #checks = new Serial();
  /** By thread, the `seq` of the last end that has been told of, or that was this process's own. */
  readonly #knownEnds = new Map<string, number>();
  readonly #since: number;
  #cancelRecheck: (() => void) | undefined;

  constructor(host: Host) {
    super();
    this.#host = host;
    this.#since = host.clock.now().getTime();
    host.turns.on('update', (id, update) => {
      if (update.type === 'saved' && update.entry.type === 'turn_end')
        this.#knownEnds.set(id, update.entry.seq);
    });
  }

  running(): string[] {
    return [...this.#running];
  }

  /** Finds those that began before this process did, and those that have crashed meanwhile. */
  async start(): Promise<void> {
    const { items } = await this.#host.picker.list({ limit: RECENT_THREADS });
    await this.check(items.map(({ id }) => id));
  }

  /** Resolves once the turn has ended, and at once if no other process runs one. */
  async stop(id: string): Promise<void> {
    const { threads, clock } = this.#host;
    await this.check([id]);
    if (!this.#running.has(id)) return;
    const files = threads.files(id);
    // A process of this machine would hold the lock.
    using free = tryLock(files.writeLock);
    if (free) throw new ClewError('unavailable', ON_OTHER_MACHINE);
    const ended = Promise.withResolvers<boolean>();
    const onChange = () => this.#running.has(id) || ended.resolve(true);
    this.on('changed', onChange);
    const cancel = clock.after(STOP_WAIT_MS, () => ended.resolve(false));
    try {
      if (!(await requestStop(files, ended.promise))) throw new ClewError('busy', NOT_STOPPED);
    } finally {
      cancel();
      this.off('changed', onChange);
    }
  }

  /** For threads whose logs have changed. An import changes thousands, which are not all read. */
  check(ids: string[]): Promise<void> {
    return this.#checks.run(async () => {
      this.#cancelRecheck?.();
      // A log that cannot be read says so when its thread is opened.
      for (const id of new Set([...this.#running, ...ids.slice(-RECENT_THREADS)]))
        this.#note(id, await this.#isRunning(id).catch(() => false));
      if (this.#running.size > 0)
        this.#cancelRecheck = this.#host.clock.after(RECHECK_MS, () => void this.check([]));
    });
  }

  /** Also tells of the end of a turn that was followed, that crashed, or that was over too soon to be seen. */
  async #isRunning(id: string): Promise<boolean> {
    const { threads, turns } = this.#host;
    if (turns.running(id)) return false;
    const isOpen = await threads.peek(id, (reader) => this.#mayBeRunning(reader));
    if (isOpen && !(await recoverIfCrashed(this.#host, id))) return true;
    const { thread, end } = await threads.peek(id, (reader) => ({
      thread: reader.thread,
      end: reader.summary.turn_open || isJustImported(reader) ? undefined : reader.lastEnd,
    }));
    if (end && Date.parse(end.at) >= this.#since && end.seq > (this.#knownEnds.get(id) ?? 0)) {
      this.#knownEnds.set(id, end.seq);
      this.emit('ended', thread, end.status);
    }
    return false;
  }

  #mayBeRunning({ id, summary, thread }: ThreadReader): boolean {
    const { sessions, clock } = this.#host;
    if (!summary.turn_open || thread.read_only) return false;
    const silence = clock.now().getTime() - Date.parse(summary.active_at);
    return silence < LONGEST_SILENCE_MS || sessions.ranHere(id, summary.session_id);
  }

  #note(id: string, running: boolean): void {
    if (running === this.#running.has(id)) return;
    if (running) this.#running.add(id);
    else this.#running.delete(id);
    this.emit('changed');
  }
}
