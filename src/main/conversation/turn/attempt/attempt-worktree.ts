// Makes an attempt's worktree whole and runs its set-up command, beside the model's first request.
import { ClewError, messageOf } from '../../../../shared/errors.ts';
import type { NewEvent } from '../../../../shared/log/events.ts';
import { SETUP_CALL } from '../../../../shared/live-turn.ts';
import { Denied, type Call, type CallResult } from '../../../agents/gate.ts';
import { isWhole, type WorktreeRecord } from '../../../workspace/worktrees/record.ts';
import type { SetupCommand } from '../../../workspace/worktrees/setup-command.ts';
import type { Stores } from '../../stores.ts';
import { AttemptSteps } from '../gate/attempt-steps.ts';
import { AttemptGate, type GateParts } from '../gate/gate.ts';

export type WorktreeStores = Stores<'worktrees' | 'commandHost'>;

export interface WorktreeParts {
  stores: WorktreeStores;
  record: WorktreeRecord;
  /** Those of the attempt's own gate. */
  gate: Omit<GateParts, 'steps' | 'save'>;
  save: (event: NewEvent) => Promise<void>;
}

type Outcome = Pick<
  Extract<CallResult, { role: 'tool' }>,
  'status' | 'text' | 'full' | 'styles' | 'full_styles'
>;

/** True of a restored worktree and of a fork's, in which an agent may have changed the scripts that set-up runs. */
const hasAgentsWork = ({ due, start }: WorktreeRecord) => !due.includes('base') || start.parent !== undefined;

export class AttemptWorktree {
  /** Resolves once tools may use it. */
  readonly ready: Promise<void>;
  /** A folder that has the worktree's tracked files, as soon as there is one. */
  readonly readable: Promise<string>;
  readonly #parts: WorktreeParts;
  readonly #cancel = new AbortController();
  readonly #signal: AbortSignal;

  constructor(parts: WorktreeParts) {
    this.#parts = parts;
    this.#signal = AbortSignal.any([parts.gate.signal, this.#cancel.signal]);
    const { folder, project, due, start } = parts.record;
    const checkedOut = Promise.withResolvers<string>();
    this.ready = this.#prepare(() => checkedOut.resolve(folder));
    const copiesProject = due.includes('base') && start.branch === undefined && start.parent === undefined;
    this.readable = copiesProject
      ? Promise.resolve(project)
      : Promise.race([checkedOut.promise, this.ready.then(() => folder)]);
    // Whoever needs the worktree is told of a failure, and the attempt's end at the latest.
    for (const promise of [this.ready, this.readable]) promise.catch(() => undefined);
  }

  /** Ends what is still being done to it. The next attempt takes that up again. */
  cancel(): void {
    this.#cancel.abort();
  }

  /** Notes how the attempt leaves it. */
  async finish(): Promise<void> {
    const { stores, record, save } = this.#parts;
    await stores.worktrees
      .remember(record.thread)
      .catch((error: unknown) => save({ type: 'snapshot_failure', error: messageOf(error) }));
  }

  async #prepare(onCheckedOut: () => void): Promise<void> {
    const { stores, record, gate } = this.#parts;
    const signal = this.#signal;
    const wasWhole = isWhole(record);
    if (!wasWhole) gate.show({ type: 'waiting', reason: 'Making the worktree…' });
    await stores.worktrees.bringBack(record.thread, { signal, onCheckedOut }).catch((error: unknown) => {
      signal.throwIfAborted();
      throw new ClewError('unavailable', `The worktree could not be made. ${messageOf(error)}`, {
        cause: error,
      });
    });
    if (!wasWhole) gate.show({ type: 'waiting', reason: null });
    if (!stores.worktrees.of(record.thread)?.setup_due) return;
    // Plan mode would refuse it, so it waits for a turn that may change things.
    if (hasAgentsWork(record) && gate.approvals.mode === 'plan') return;
    await this.#setUp();
    signal.throwIfAborted();
    await stores.worktrees.note(record.thread, { setup_due: false });
    await gate.masker.refresh();
  }

  /** A command that fails does not fail the attempt: the model is told, and may be able to mend it. */
  async #setUp(): Promise<void> {
    const { stores, record } = this.#parts;
    const call = this.#openCall();
    let setup: SetupCommand | undefined;
    let outcome: Outcome;
    try {
      setup = await stores.worktrees.setupCommand(record);
      if (!setup) return;
      outcome = await this.#run(call, setup);
    } catch (error) {
      const status = this.#signal.aborted ? 'stopped' : error instanceof Denied ? 'denied' : 'error';
      outcome = { status, text: status === 'stopped' ? '' : messageOf(error) };
    }
    const header = { call_id: SETUP_CALL, name: SETUP_CALL, target: setup?.command ?? '' };
    await call.save({ type: 'message', role: 'tool', ...header, duration_ms: call.duration_ms, ...outcome });
  }

  async #run(call: Call, { command, folder, env, from }: SetupCommand): Promise<Outcome> {
    const { runCommand } = await import('../../../workspace/processes/run-command.ts');
    const { commandHost, worktrees } = this.#parts.stores;
    const host = { ...commandHost, env: { ...commandHost.env, ...env } };
    call.show(SETUP_CALL, command);
    // It may run the agent's code outside the sandbox, so it needs the permission that such a command would.
    if (hasAgentsWork(this.#parts.record))
      await call.permit('shell', [{ kind: 'command', command, folder }], this.#signal);
    return call.perform(SETUP_CALL, {
      // The user wrote it or has trusted it, so it runs as one that they typed.
      actions: [
        ...(from ? [{ kind: 'trust' as const, name: 'worktree set-up command', ...from }] : []),
        { kind: 'command', command, folder, typed: true },
      ],
      run: async (control) => {
        const { status, output } = await worktrees.whileSettingUp(this.#parts.record.thread, () =>
          runCommand(host, { command, folder, endingInOutput: true }, control),
        );
        return { status, ...output };
      },
    });
  }

  /** It comes before the attempt's checkpoint and is no call of the agent's, so it takes no snapshots and is no message. */
  #openCall(): Call {
    const { gate, record, save } = this.#parts;
    return new AttemptGate({
      ...gate,
      signal: this.#signal,
      steps: new AttemptSteps(undefined, record.folder),
      async save(result) {
        if (result.role !== 'tool') return;
        const { target: command, status, duration_ms, text, full, styles, full_styles } = result;
        await save({ type: 'worktree_setup', command, status, duration_ms, text, full, styles, full_styles });
      },
    }).open(SETUP_CALL);
  }
}
