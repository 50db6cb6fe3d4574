// The background programs of every thread in this process, running and lately ended.
import { randomBytes } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { allSettledOrThrow } from '../../../shared/all-settled.ts';
import type { Clock } from '../../../shared/clock.ts';
import { ClewError } from '../../../shared/errors.ts';
import { PROGRAMS_OF_THREAD } from '../../../shared/limits.ts';
import { Program, type EndEvent, type Origin, type Stopper } from './program.ts';
import { lockProgram } from './program-locks.ts';
import type { RunningCommand } from './running-command.ts';

/** How many ended programs keep their logs, in all threads together. */
const ENDED_KEPT = 40;

/** Where a command's thread takes over what goes on of it. */
export interface ProgramKeeper {
  /** Fails if the thread may have no more. */
  checkRoom(): void;
  /** For as long as the command is in the foreground, the user can have `send` called. */
  offerToSend(send: () => void): Disposable;
  /** Resolves to the program's id. `isWhole` is false if the command has exited, and left something running. */
  keep(command: RunningCommand, isWhole: boolean): Promise<string>;
}

interface ProgramEvents {
  /** One has started, is stopping, has ended or is forgotten. */
  changed: [thread: string];
  ended: [thread: string];
  failure: [error: unknown];
}

export class Programs extends EventEmitter<ProgramEvents> {
  readonly #clock: Clock;
  readonly #locksFolder: string;
  /** By program, until its end is in the log or is not wanted there. */
  readonly #locks = new Map<string, Disposable | undefined>();
  /** Oldest first. */
  #programs: Program[] = [];
  /** The ends that are in no log yet, each with its thread. */
  readonly #unsaved = new Map<EndEvent, string>();
  /** Those that are stopped to be forgotten, so that their ends are not logged. */
  readonly #forgetting = new Set<string>();
  /** By thread, which runs one command at a time. */
  readonly #senders = new Map<string, () => void>();

  constructor(clock: Clock, locksFolder: string) {
    super();
    this.#clock = clock;
    this.#locksFolder = locksFolder;
  }

  /** `track` notes that a program may change files from now on, until what it resolves to is called. */
  keeperFor(origin: Origin, track: () => Promise<() => Promise<void>>): ProgramKeeper {
    const { thread } = origin;
    const checkRoom = () => {
      if (this.running(thread).length < PROGRAMS_OF_THREAD) return;
      throw new ClewError(
        'too_large',
        `A thread runs at most ${PROGRAMS_OF_THREAD} programs in the background, so this one cannot go on there. Stop another first.`,
      );
    };
    return {
      checkRoom,
      offerToSend: (send) => {
        this.#senders.set(thread, () => {
          checkRoom();
          send();
        });
        return { [Symbol.dispose]: () => void this.#senders.delete(thread) };
      },
      keep: async (command, isWhole) => {
        checkRoom();
        const untrack = await track();
        const onChange = () => void this.emit('changed', thread);
        const onEnd = (end: EndEvent) => this.#ended(thread, end, untrack);
        const id = randomBytes(3).toString('hex');
        this.#locks.set(id, lockProgram(this.#locksFolder, origin, id));
        this.#programs.push(
          new Program({ id, origin, command, isWhole, clock: this.#clock, onChange, onEnd }),
        );
        onChange();
        return id;
      },
    };
  }

  of(thread: string): Program[] {
    return this.#programs.filter(({ origin }) => origin.thread === thread);
  }

  /** With no thread, those of all. */
  running(thread?: string): Program[] {
    return (thread === undefined ? this.#programs : this.of(thread)).filter(({ ending }) => !ending);
  }

  find(thread: string, id: string): Program {
    const program = this.of(thread).find((candidate) => candidate.id === id);
    if (program) return program;
    throw new ClewError(
      'not_found',
      `This thread has no program ${id}. It may have ended a while ago, or with Clew.`,
    );
  }

  /** Does nothing if the command has ended meanwhile. */
  sendToBackground(thread: string): void {
    this.#senders.get(thread)?.();
  }

  /** Hands over each end that is not in the thread's log yet. One that `save` refuses is handed over again next time. */
  async saveEnded(thread: string, save: (event: EndEvent) => Promise<unknown>): Promise<void> {
    for (const [end, owner] of this.#unsaved) {
      if (owner !== thread) continue;
      this.#unsaved.delete(end);
      await save(end).catch((error: unknown) => {
        this.#unsaved.set(end, thread);
        throw error;
      });
      this.#unlock(end.program);
    }
  }

  /** Fails if one cannot be stopped, after it has stopped the others. */
  async stopAll(by: Stopper, thread?: string): Promise<void> {
    await stopEach(this.running(thread), by);
  }

  /** Stops the thread's programs and drops their logs, but for those that the prompts to keep have started. */
  async forget(thread: string, keep: (promptSeq: number) => boolean = () => false): Promise<void> {
    const forgotten = this.of(thread).filter(({ origin }) => !keep(origin.prompt_seq));
    for (const { id } of forgotten) this.#forgetting.add(id);
    await stopEach(forgotten, 'user').finally(() =>
      forgotten.forEach(({ id }) => this.#forgetting.delete(id)),
    );
    this.#programs = this.#programs.filter((program) => !forgotten.includes(program));
    for (const [end, owner] of this.#unsaved) {
      if (owner !== thread || keep(end.prompt_seq)) continue;
      this.#unsaved.delete(end);
      this.#unlock(end.program);
    }
    if (forgotten.length > 0) this.emit('changed', thread);
  }

  #unlock(id: string): void {
    this.#locks.get(id)?.[Symbol.dispose]();
    this.#locks.delete(id);
  }

  async #ended(thread: string, end: EndEvent, untrack: () => Promise<void>): Promise<void> {
    if (this.#forgetting.has(end.program)) this.#unlock(end.program);
    else this.#unsaved.set(end, thread);
    const ended = this.#programs.filter(({ ending }) => ending);
    const [dropped] = ended.length > ENDED_KEPT ? ended.filter(({ id }) => id !== end.program) : [];
    this.#programs = this.#programs.filter((program) => program !== dropped);
    if (dropped) this.emit('changed', dropped.origin.thread);
    this.emit('changed', thread);
    this.emit('ended', thread);
    await untrack().catch((error: unknown) => this.emit('failure', error));
  }
}

async function stopEach(programs: Program[], by: Stopper): Promise<void> {
  await allSettledOrThrow(programs.map((program) => program.stop(by)));
}
