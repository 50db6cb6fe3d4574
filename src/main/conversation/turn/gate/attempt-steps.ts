// Turns an attempt's calls into steps: actions that may change files, with snapshots around them.
import { resolve } from 'node:path';
import type { Action } from '../../../../shared/approval.ts';
import type { Report } from '../../../agents/gate.ts';
import { newId } from '../../../store/threads/thread-store.ts';
import type { Step } from '../../../workspace/checkpoints/ownership/steps.ts';
import type { Protection } from './protection.ts';

/** The steps of one call. */
export interface CallSteps {
  /** The first of them, if it can be returned to. */
  recorded?: Promise<string | undefined>;
  external?: { step: Step; pending: boolean };
  /** How many questions it is waiting behind. Meanwhile it changes nothing. */
  paused: number;
}

export class AttemptSteps {
  readonly #protection: Protection | undefined;
  readonly #folder: string;
  readonly #external = new Set<CallSteps>();

  /** With no protection, no snapshots are taken. Relative paths start at `folder`. */
  constructor(protection: Protection | undefined, folder: string) {
    this.#protection = protection;
    this.#folder = folder;
  }

  /** Runs what Clew carries out itself, between its snapshots. */
  async around<Result>(call: CallSteps, actions: Action[], run: () => Promise<Result>): Promise<Result> {
    const paths = actions.flatMap((action) =>
      action.kind === 'edit' ? resolve(this.#folder, action.path) : [],
    );
    const command = actions.some(({ kind }) => kind === 'command' || kind === 'tool' || kind === 'trust');
    if (!command && paths.length === 0) return run();
    const step = { id: newId(), began: Date.now(), command, external: false, paths };
    try {
      await this.#begin(call, step);
      return await run();
    } finally {
      this.#protection?.end(step.id);
    }
  }

  /** From here to the attempt's end, whatever changes may be an external agent's. */
  async handOver(): Promise<void> {
    await this.#protection?.begin({
      id: newId(),
      began: Date.now(),
      command: false,
      external: true,
      paths: [],
      idle: true,
    });
  }

  report(call: CallSteps, { command, paths: named, pending, at }: Report): void {
    const known = call.external?.step;
    const paths = [
      ...new Set([...(known?.paths ?? []), ...named.map((path) => resolve(this.#folder, path))]),
    ];
    const isNews = command !== known?.command || paths.length > known.paths.length;
    const step = isNews ? { id: newId(), began: at, ...known, external: true, command, paths } : known;
    call.external = { step, pending };
    this.#external.add(call);
    if (isNews && call.paused === 0) void this.#begin(call, step);
  }

  /** What the user changes while a question waits is not the work of that call, nor of those announced with it. */
  async whileAsking<Answer>(asking: CallSteps, ask: () => Promise<Answer>): Promise<Answer> {
    const waiting = [
      asking,
      ...[...this.#external].filter((call) => call !== asking && call.external?.pending),
    ];
    for (const call of waiting)
      if (call.paused++ === 0 && call.external) this.#protection?.end(call.external.step.id);
    try {
      return await ask();
    } catch (error) {
      // It was refused, so it stays paused.
      waiting.shift();
      throw error;
    } finally {
      await Promise.all(waiting.map((call) => this.#resume(call)));
    }
  }

  /** Resolves to the step that the call's result can be rewound to. */
  async end(call: CallSteps): Promise<string | undefined> {
    this.#external.delete(call);
    if (call.external) this.#protection?.end(call.external.step.id);
    return call.recorded;
  }

  async #resume(call: CallSteps): Promise<void> {
    if (--call.paused > 0 || !call.external || !this.#external.has(call)) return;
    // The agent is waiting for the answer, so this snapshot does come first, as for a step of Clew's own.
    call.external.step = { ...call.external.step, began: Date.now(), external: false };
    await this.#begin(call, call.external.step);
  }

  #begin(call: CallSteps, step: Step): Promise<unknown> {
    const begun = this.#protection?.begin(step) ?? Promise.resolve(false);
    // If it rejects the log takes no writes, which the call's own result then reports.
    call.recorded ??= begun.then(
      (recorded) => (recorded ? step.id : undefined),
      () => undefined,
    );
    return begun;
  }
}
