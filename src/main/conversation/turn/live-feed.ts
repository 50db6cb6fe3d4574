// A running turn's updates: kept as a snapshot, logged to its session, and passed on at most once a frame.
import type { Action } from '../../../shared/approval.ts';
import type { Clock } from '../../../shared/clock.ts';
import { applyUpdate, streamOf, type LiveTurn, type TurnUpdate } from '../../../shared/live-turn.ts';
import type { Session } from '../../store/sessions/session.ts';

const FRAME_MS = 16;

type Delta = Extract<TurnUpdate, { delta: string }>;

/** The approvals that a call can ask for after it has begun to run. */
const comesWhileRunning = ({ kind }: Action) => kind === 'fetch' || kind === 'write';

export class LiveFeed {
  readonly #clock: Clock;
  readonly #publish: (update: TurnUpdate) => void;
  #live: LiveTurn | null = null;
  #log: { session: Session; after_seq: number } | undefined;
  #held: Delta | undefined;
  #cancelFrame: (() => void) | undefined;

  constructor(clock: Clock, publish: (update: TurnUpdate) => void) {
    this.#clock = clock;
    this.#publish = publish;
  }

  /** The effect of exactly those updates that have been published. */
  get live(): LiveTurn | null {
    return this.#live;
  }

  /** Logs later updates to the session, marked as coming after the message with that `seq`. */
  logTo(session: Session, messageSeq: number): void {
    this.#log = { session, after_seq: messageSeq };
  }

  push(update: TurnUpdate): void {
    this.#record(update);
    if ('delta' in update && this.#cancelFrame && streamOf(this.#held ?? update) === streamOf(update)) {
      this.#held = { ...update, delta: (this.#held?.delta ?? '') + update.delta };
      return;
    }
    this.flush();
    this.#emit(update);
  }

  flush(): void {
    this.#cancelFrame?.();
    this.#cancelFrame = undefined;
    const held = this.#held;
    this.#held = undefined;
    if (held) this.#emit(held);
  }

  #emit(update: TurnUpdate): void {
    this.#cancelFrame?.();
    this.#cancelFrame = 'delta' in update ? this.#clock.after(FRAME_MS, () => this.flush()) : undefined;
    this.#live = applyUpdate(this.#live, update);
    this.#publish(update);
  }

  #record(update: TurnUpdate): void {
    if (!this.#log) return;
    const { session, after_seq } = this.#log;
    if ('delta' in update || update.type === 'tool') session.log({ ...update, after_seq });
    if (update.type === 'approval' && update.approval && !comesWhileRunning(update.approval.action)) {
      session.log({ type: 'asking', call_id: update.approval.call_id, id: update.approval.id, after_seq });
      void session.flush();
    }
    if (update.type !== 'saved') return;
    const { seq, type } = update.entry;
    if (type === 'message') this.#log.after_seq = seq;
    session.log({ type: 'saved', seq, event: type, after_seq: this.#log.after_seq });
  }
}
