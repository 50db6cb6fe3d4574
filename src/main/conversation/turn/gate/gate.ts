// The one road for every action of every agent: decide, ask, write the receipt, snapshot, run, save.
import type { Action } from '../../../../shared/approval.ts';
import type { Clock } from '../../../../shared/clock.ts';
import type { TurnUpdate } from '../../../../shared/live-turn.ts';
import type { ToolStatus } from '../../../../shared/log/content.ts';
import type { Receipt } from '../../../../shared/receipts.ts';
import {
  DeniedByUser,
  type Call,
  type CallResult,
  type Control,
  type Gate,
  type Plan,
} from '../../../agents/gate.ts';
import { sha256 } from '../../../disk/sha256.ts';
import type { NewReceipt, ReceiptStore } from '../../../store/receipts/receipt-store.ts';
import { newId } from '../../../store/threads/thread-store.ts';
import type { ProgramKeeper } from '../../../workspace/processes/programs.ts';
import type { Masker } from '../../../workspace/secrets/masker.ts';
import { refuseMasks } from '../../../workspace/secrets/masks.ts';
import type { Approvals } from './approvals.ts';
import type { Request, Terms } from './attempt-policy.ts';
import type { AttemptSandbox } from './attempt-sandbox.ts';
import type { AttemptSteps, CallSteps } from './attempt-steps.ts';

export interface GateParts {
  approvals: Approvals;
  steps: AttemptSteps;
  sandbox: AttemptSandbox;
  masker: Masker;
  programs: ProgramKeeper;
  clock: Clock;
  receipts: ReceiptStore;
  /** What every receipt of the attempt says. */
  receipt: Omit<NewReceipt, 'tool' | 'input_hash'>;
  signal: AbortSignal;
  show: (update: TurnUpdate) => void;
  caughtUp: Control['caughtUp'];
  save: (result: CallResult) => Promise<void>;
  /** Told of each file that Clew has written, by its name in the workspace. */
  edited: (path: string) => void;
}

interface CallState extends CallSteps {
  id: string;
  started: number;
  receipts: Receipt[];
}

const hashOf = (action: Action) => sha256(JSON.stringify(action));

/** Reading has none, and neither has a command that the user typed. */
const needsReceipt = (action: Action) =>
  action.kind !== 'read' && !(action.kind === 'command' && action.typed);

const runsProgram = ({ kind }: Action) => kind === 'command' || kind === 'tool';

export class AttemptGate implements Gate {
  readonly #parts: GateParts;
  /** The calls that were let through and have no saved result. */
  readonly #unsettled = new Set<CallState>();
  /** Edits allowed to an external agent. It may go on to have Clew write one, which needs no second yes. */
  readonly #permittedEdits = new Set<string>();

  constructor(parts: GateParts) {
    this.#parts = parts;
  }

  open(id: string): Call {
    const call: CallState = { id, started: performance.now(), receipts: [], paused: 0 };
    const { show, steps } = this.#parts;
    return {
      get duration_ms() {
        return Math.round(performance.now() - call.started);
      },
      show: (name, target) => show({ type: 'tool', call_id: id, name, target }),
      output: (delta) => show({ type: 'output', call_id: id, delta }),
      perform: (tool, plan, withdrawn) => this.#perform(call, tool, plan, withdrawn),
      permit: (tool, actions, withdrawn) => this.#permit(call, tool, actions, withdrawn),
      report: (report) => {
        steps.report(call, report);
        if (report.command && !report.pending && call.paused === 0) this.#showRunning(call);
      },
      unmadeDiff: (plan, failure) => this.#unmadeDiff(plan, failure),
      save: (result) => this.#save(call, result),
    };
  }

  async aside<Result>(tool: string, plan: Plan<Result>): Promise<Result> {
    const call: CallState = { id: newId(), started: performance.now(), receipts: [], paused: 0 };
    let status: ToolStatus = 'error';
    try {
      const result = await this.#perform(call, tool, plan);
      status = 'ok';
      return result;
    } finally {
      await this.#parts.steps.end(call);
      await this.#settle(call, status);
    }
  }

  async handOver(): Promise<void> {
    await this.#parts.steps.handOver();
    this.#parts.signal.throwIfAborted();
  }

  /** For actions that an agent was allowed and never reported on. */
  async close(): Promise<void> {
    for (const call of this.#unsettled) await this.#settle(call, 'unknown');
  }

  async #perform<Result>(call: CallState, tool: string, plan: Plan<Result>, withdrawn?: AbortSignal) {
    const { approvals, steps, signal, show, masker } = this.#parts;
    const undecided = plan.actions.filter(
      (action) => action.kind !== 'edit' || !this.#permittedEdits.delete(hashOf(action)),
    );
    const admit = () => this.#admit(call, { tool }, undecided, withdrawn);
    const terms = await (call.external && undecided.length > 0 ? steps.whileAsking(call, admit) : admit());
    const read = plan.actions.flatMap((action) => (action.kind === 'read' ? action.path : []));
    const control: Control = {
      signal,
      masker,
      onOutput: (delta) => show({ type: 'output', call_id: call.id, delta }),
      onScreen: (screen) => show({ type: 'screen', call_id: call.id, screen }),
      caughtUp: this.#parts.caughtUp,
      programs: this.#parts.programs,
      command: terms.command,
      unmasked: terms.unmasked,
      mayRead: await approvals.readTest(read),
      require: async (action, ended) => {
        await this.#admit(call, { tool }, [action], ended);
      },
    };
    // It runs beside the snapshot. A failure is thrown below, unless the snapshot's comes first.
    const secretsFound = plan.actions.some(runsProgram) ? masker.refresh() : undefined;
    secretsFound?.catch(() => undefined);
    using sandbox = terms.sandboxed ? await this.#parts.sandbox.forCall(control.require) : undefined;
    const result = await steps.around(call, plan.actions, async () => {
      await secretsFound;
      signal.throwIfAborted();
      call.started = performance.now();
      if (plan.actions.some(runsProgram)) this.#showRunning(call);
      return plan.run({ ...control, sandbox });
    });
    for (const action of plan.actions) if (action.kind === 'edit') this.#parts.edited(action.path);
    return result;
  }

  async #permit(call: CallState, tool: string, actions: Action[], withdrawn: AbortSignal): Promise<void> {
    const admit = () => this.#admit(call, { tool, external: true }, actions, withdrawn);
    await this.#parts.steps.whileAsking(call, admit);
    withdrawn.throwIfAborted();
    if (actions.some(runsProgram)) this.#showRunning(call);
    for (const action of actions) if (action.kind === 'edit') this.#permittedEdits.add(hashOf(action));
  }

  async #unmadeDiff({ actions }: Plan<unknown>, failure: unknown): Promise<string | undefined> {
    const { approvals, masker } = this.#parts;
    const edit = actions.find((action) => action.kind === 'edit');
    if (!edit || !(failure instanceof DeniedByUser || (await approvals.readTest([]))(edit.path)))
      return undefined;
    await masker.refresh();
    return masker.maskDiff(edit.diff);
  }

  #showRunning({ id, started }: CallState): void {
    const { show, clock } = this.#parts;
    const at = new Date(clock.now().getTime() - (performance.now() - started));
    show({ type: 'running', call_id: id, at: at.toISOString() });
  }

  /** Receipts are written before anything runs, so that not even a crash leaves an action without one. */
  async #admit(
    call: CallState,
    by: Omit<Request, 'action'>,
    actions: Action[],
    withdrawn?: AbortSignal,
  ): Promise<Terms> {
    const { approvals, receipts, receipt, signal } = this.#parts;
    for (const action of actions) {
      if (action.kind === 'command' && !action.typed) refuseMasks(action.command);
      if (action.kind === 'tool') refuseMasks(action.input);
    }
    const ended = withdrawn ? AbortSignal.any([signal, withdrawn]) : signal;
    const terms: Terms = {};
    const asked = performance.now();
    try {
      for (const action of actions)
        Object.assign(terms, await approvals.require({ ...by, action, call_id: call.id }, ended));
    } finally {
      call.started += performance.now() - asked;
    }
    for (const action of actions.filter(needsReceipt)) {
      call.receipts.push(await receipts.open({ ...receipt, tool: by.tool, input_hash: hashOf(action) }));
      this.#unsettled.add(call);
    }
    return terms;
  }

  async #save(call: CallState, result: CallResult): Promise<void> {
    const step = await this.#parts.steps.end(call);
    await this.#parts.save(result.role === 'tool' ? { ...result, step } : result);
    await this.#settle(call, result.role === 'tool' ? result.status : (result.command?.status ?? 'ok'));
  }

  async #settle(call: CallState, status: ToolStatus): Promise<void> {
    this.#unsettled.delete(call);
    // An earlier action of a denied call was allowed, and may have run.
    const outcome = status === 'denied' ? 'unknown' : status;
    // If the disk refuses the outcome, the receipt stands as `started`, and the log has the result.
    for (const receipt of call.receipts.splice(0))
      await this.#parts.receipts.settle(receipt, outcome).catch(() => undefined);
  }
}
