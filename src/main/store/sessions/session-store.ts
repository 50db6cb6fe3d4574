// Every thread's sessions, and the life cycle of those that run here.
import { existsSync, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Clock } from '../../../shared/clock.ts';
import { failedWith } from '../../../shared/errors.ts';
import { SESSION_IDLE_MS } from '../../../shared/limits.ts';
import { toLine } from '../../disk/append-log.ts';
import { TEMPORARY_SUFFIX, writeAtomically } from '../../disk/atomic-write.ts';
import { TimeSlice } from '../../disk/time-slice.ts';
import { listFolder, makeFolder } from '../../disk/folders.ts';
import { tryLock, type Lock } from '../../disk/lock.ts';
import { SerialByKey } from '../../disk/serial.ts';
import { isThreadId } from '../threads/files.ts';
import { newId, type ThreadStore } from '../threads/thread-store.ts';
import {
  changeRecord,
  readEvents,
  readRecord,
  sessionFiles,
  type SessionEvent,
  type SessionFiles,
  type SessionRecord,
} from './session-files.ts';
import { Session, type EndReason } from './session.ts';

interface Running {
  session: Session;
  reach: string | null;
  threadOpen: Lock | undefined;
  cancelIdleEnd?: () => void;
}

export class SessionStore {
  readonly folder: string;
  readonly #threads: ThreadStore;
  readonly #clock: Clock;
  readonly #running = new Map<string, Running>();
  readonly #endings = new SerialByKey();

  constructor(folder: string, threads: ThreadStore, clock: Clock) {
    this.folder = folder;
    this.#threads = threads;
    this.#clock = clock;
  }

  /**
   * The thread's running session, or a new one. It lasts at least until `rest` is called.
   * An agent may keep processes and permissions for a session, so turns of another `reach` never share one.
   */
  enter(thread: string, agent: string, reach: string | null = null): Session {
    const running = this.#running.get(thread);
    running?.cancelIdleEnd?.();
    if (running?.session.agent === agent && running.reach === reach) return running.session;
    void this.end(thread, 'replaced');

    const id = newId();
    const files = this.files(thread, id);
    markAsLocal(files);
    const session = new Session(files, { id, thread_id: thread, agent }, this.#clock);
    this.#running.set(thread, { session, reach, threadOpen: this.#threads.holdOpen(thread) });
    return session;
  }

  /** Starts the idle time after which the thread's session ends. */
  rest(thread: string): void {
    const running = this.#running.get(thread);
    if (!running) return;
    running.cancelIdleEnd?.();
    running.cancelIdleEnd = this.#clock.after(SESSION_IDLE_MS, () => void this.end(thread, 'idle'));
  }

  end(thread: string, reason: EndReason): Promise<void> {
    const running = this.#running.get(thread);
    this.#running.delete(thread);
    running?.cancelIdleEnd?.();
    return this.#endings.run(thread, async () => {
      await running?.session.end(reason);
      running?.threadOpen?.release();
    });
  }

  async close(): Promise<void> {
    for (const thread of [...this.#running.keys()]) void this.end(thread, 'quit');
    await this.#endings.idle();
  }

  files(thread: string, id: string): SessionFiles {
    return sessionFiles(join(this.folder, thread, id));
  }

  /** False for a session of another home, whose log came here by a sync or a copy. */
  ranHere(thread: string, id: string | null): boolean {
    return id !== null && isThreadId(id) && existsSync(this.files(thread, id).folder);
  }

  /** Oldest first. One whose process has died is given as ended by a crash, at its last write. */
  records(thread: string): SessionRecord[] {
    return this.#filesOf(thread)
      .flatMap((files) => {
        const record = readRecord(files);
        if (!record || record.ended_at !== null || isAlive(files)) return record ?? [];
        const lastWrite = statSync(existsSync(files.events) ? files.events : files.record).mtime;
        return { ...record, ended_at: lastWrite.toISOString(), end_reason: 'crash' as const };
      })
      .sort((a, b) => a.started_at.localeCompare(b.started_at));
  }

  /** The record of a session of one of these threads, with all that it has streamed so far on disk. */
  async find(id: string, threads: string[]): Promise<SessionRecord | undefined> {
    const slice = new TimeSlice();
    for (const thread of isThreadId(id) ? threads : []) {
      const session = this.#running.get(thread)?.session;
      if (session?.id === id) await session.save();
      if (existsSync(join(this.folder, thread, id)))
        return this.records(thread).find((record) => record.id === id);
      if (slice.expired) await slice.yield();
    }
    return undefined;
  }

  /** The threads that have had a session. */
  threadIds(): string[] {
    return [...new Set([...this.#running.keys(), ...listFolder(this.folder)])];
  }

  /** The id comes from a log, which may have come from anywhere, so it is not trusted as a path. */
  events(thread: string, id: string): Iterable<SessionEvent> {
    return isThreadId(id) ? readEvents(this.files(thread, id)) : [];
  }

  /** Writes into their records that the thread's dead sessions crashed. */
  async markCrashed(thread: string): Promise<void> {
    for (const { id, ended_at, end_reason } of this.records(thread)) {
      const files = this.files(thread, id);
      if (end_reason !== 'crash' || readRecord(files)?.ended_at !== null) continue;
      await changeRecord(files, (record) => Object.assign(record, { ended_at, end_reason }));
    }
  }

  /** Removes all that was streamed or approved in answer to messages that `keep` rejects. */
  async erase(thread: string, keep: (seq: number) => boolean): Promise<void> {
    await this.end(thread, 'replaced');
    const isKept = ({ after_seq }: { after_seq: number }) => keep(after_seq);
    for (const files of this.#filesOf(thread)) {
      for (const name of listFolder(files.folder))
        if (name.endsWith(TEMPORARY_SUFFIX)) await rm(join(files.folder, name), { force: true });
      await changeRecord(files, (record) => (record.approvals = record.approvals.filter(isKept)));
      // A stream is kept only for recovery, and a reply that was kept is whole in the thread's log.
      const rest = readEvents(files).filter((event) => isKept(event) && event.type === 'saved');
      if (existsSync(files.events)) await writeAtomically(files.events, rest.map(toLine).toArray().join(''));
    }
  }

  async remove(thread: string): Promise<void> {
    await this.end(thread, 'replaced');
    await rm(join(this.folder, thread), { recursive: true, force: true });
  }

  #filesOf(thread: string): SessionFiles[] {
    return listFolder(join(this.folder, thread)).map((id) => this.files(thread, id));
  }
}

/** Before any log names the session, for `ranHere`. Like a session's other writes, it never fails a turn. */
function markAsLocal({ folder }: SessionFiles): void {
  try {
    makeFolder(folder);
  } catch (error) {
    if (!failedWith(error, 'not_saved')) throw error;
  }
}

function isAlive(files: SessionFiles): boolean {
  try {
    using lock = tryLock(files.alive, 'shared');
    return lock === undefined;
  } catch (error) {
    // No session can be running in a read-only home.
    if (failedWith(error, 'not_saved')) return false;
    throw error;
  }
}
