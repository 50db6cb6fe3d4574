// A session that runs in this process. Its writes never fail a turn: the thread's own log reports a full disk.
import type { Clock } from '../../../shared/clock.ts';
import { streamOf } from '../../../shared/live-turn.ts';
import { LIVE_OUTPUT_CHARACTERS } from '../../../shared/limits.ts';
import type { OmitFromEach } from '../../../shared/log/events.ts';
import { appendLines } from '../../disk/append-log.ts';
import { writeJson } from '../../disk/json-file.ts';
import { tryLock, type Lock } from '../../disk/lock.ts';
import { Serial } from '../../disk/serial.ts';
import {
  changeRecord,
  type ApprovalRecord,
  type SessionEvent,
  type SessionFiles,
  type SessionRecord,
} from './session-files.ts';

/** The most of a stream that a crash can cost. */
export const BATCH_MS = 200;

export type EndReason = NonNullable<SessionRecord['end_reason']>;

export class Session {
  readonly id: string;
  readonly agent: string;
  /** Aborts when the session ends, for an agent that keeps a process or a connection for it. */
  readonly ended: AbortSignal;
  readonly #ending = new AbortController();
  readonly #files: SessionFiles;
  readonly #clock: Clock;
  readonly #writes = new Serial();
  readonly #firstRecord: SessionRecord;
  #alive: Lock | undefined;
  #onDisk = false;
  #batch: SessionEvent[] = [];
  #artifacts: string[] = [];
  #cancelBatch: (() => void) | undefined;

  /** Nothing is written until there is something to keep. */
  constructor(files: SessionFiles, of: Pick<SessionRecord, 'id' | 'thread_id' | 'agent'>, clock: Clock) {
    this.id = of.id;
    this.agent = of.agent;
    this.ended = this.#ending.signal;
    this.#files = files;
    this.#clock = clock;
    const started_at = clock.now().toISOString();
    this.#firstRecord = {
      version: 1,
      ...of,
      started_at,
      ended_at: null,
      end_reason: null,
      approvals: [],
      artifacts: [],
    };
  }

  log(event: OmitFromEach<SessionEvent, 'at'>): void {
    const last = this.#batch.at(-1);
    if (
      'delta' in event &&
      last &&
      'delta' in last &&
      streamOf(last) === streamOf(event) &&
      last.after_seq === event.after_seq
    ) {
      last.delta += event.delta;
      // The whole of a command's output goes to a blob; this copy is only what a crash would show.
      if (last.type === 'output') last.delta = last.delta.slice(-LIVE_OUTPUT_CHARACTERS);
    } else {
      this.#batch.push({ at: this.#clock.now().toISOString(), ...event });
    }
    this.#flushSoon();
  }

  addArtifacts(paths: string[]): void {
    this.#artifacts = this.#artifacts.concat(paths);
    this.#flushSoon();
  }

  flush(): Promise<void> {
    this.#cancelBatch?.();
    this.#cancelBatch = undefined;
    const paths = this.#artifacts.splice(0);
    if (paths.length > 0)
      void this.#write(() =>
        changeRecord(
          this.#files,
          (record) => (record.artifacts = [...new Set([...record.artifacts, ...paths])]),
        ),
      );
    if (this.#batch.length === 0) return this.#writes.idle();
    return this.#write(async () => {
      const events = this.#batch.splice(0);
      await appendLines(this.#files.events, events, { create: true }).catch(() =>
        this.#batch.unshift(...events),
      );
    });
  }

  /** Like `flush`, but writes the record even if nothing has been logged yet. */
  save(): Promise<void> {
    void this.flush();
    return this.#write(() => Promise.resolve());
  }

  addApproval(approval: Omit<ApprovalRecord, 'at'>): Promise<void> {
    const at = this.#clock.now().toISOString();
    return this.#write(() =>
      changeRecord(this.#files, ({ approvals }) => approvals.push({ at, ...approval })),
    );
  }

  async end(reason: EndReason): Promise<void> {
    this.#ending.abort();
    await this.flush();
    const ended = { ended_at: this.#clock.now().toISOString(), end_reason: reason };
    if (this.#onDisk)
      await this.#write(() => changeRecord(this.#files, (record) => Object.assign(record, ended)));
    this.#alive?.release();
  }

  #flushSoon(): void {
    this.#cancelBatch ??= this.#clock.after(BATCH_MS, () => void this.flush());
  }

  #write(write: () => Promise<void>): Promise<void> {
    return this.#writes
      .run(async () => {
        if (!this.#onDisk) {
          this.#alive ??= tryLock(this.#files.alive);
          await writeJson(this.#files.record, this.#firstRecord);
          this.#onDisk = true;
        }
        await write();
      })
      .catch(() => undefined);
  }
}
