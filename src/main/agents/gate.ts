// The gate as an agent sees it: the one road for every action. It is built in conversation/turn/gate/.
import type { Action } from '../../shared/approval.ts';
import type { OmitFromEach } from '../../shared/log/events.ts';
import type { AssistantMessage, ToolMessage } from '../../shared/log/messages.ts';
import type { CommandControl } from '../workspace/processes/run-command.ts';
import type { Masker } from '../workspace/secrets/masker.ts';

/** What the gate gives a plan to run with. */
export interface Control extends CommandControl {
  masker: Masker;
  /** What to run in place of the plan's command, which was allowed only in this form. */
  command?: string;
  /** The plan's read was allowed with the secrets that the file may hold. */
  unmasked?: boolean;
  /** Whether a file, by its real path, may be read with no further question. */
  mayRead: (path: string) => boolean;
  /** Decides on an action that came up on the way, and may ask. It throws `Denied`. */
  require: (action: Action, withdrawn?: AbortSignal) => Promise<void>;
}

/** A call's actions, and the function that carries them out. Only the gate calls `run`. */
export interface Plan<Result> {
  actions: Action[];
  run(control: Control): Promise<Result>;
}

export type CallResult = OmitFromEach<ToolMessage | AssistantMessage, 'seq' | 'at' | 'id' | 'session_id'>;

/** What an external agent has said of a call that may change files. */
export interface Report {
  /** It may change any file. */
  command: boolean;
  /** The files that it names. */
  paths: string[];
  /** It is announced, and may not have started. */
  pending: boolean;
  /** The earliest that it can have started, as `Date.now()` tells it. */
  at: number;
}

/** `withdrawn` takes back a question that is waiting. A call that is refused throws `Denied`. */
export interface Call {
  /** How long it has run, without the user's time to decide. */
  readonly duration_ms: number;
  /** Puts it on screen, with no output. */
  show(name: string, target: string): void;
  output(delta: string): void;
  /** Decides, asks, writes the receipt, snapshots and runs. */
  perform<Result>(tool: string, plan: Plan<Result>, withdrawn?: AbortSignal): Promise<Result>;
  /** The same for actions that an external agent will carry out itself. */
  permit(tool: string, actions: Action[], withdrawn: AbortSignal): Promise<void>;
  /** Snapshots around a call that an external agent runs, asked or not. */
  report(report: Report): void;
  /** The masked diff of an edit that `perform` did not make, if the user may see the lines around it. */
  unmadeDiff(plan: Plan<unknown>, failure: unknown): Promise<string | undefined>;
  /** Saves the result and settles the receipts. */
  save(result: CallResult): Promise<void>;
}

export interface Gate {
  open(callId: string): Call;
  /** Must resolve before an external agent is prompted, as it may change files without asking. */
  handOver(): Promise<void>;
}

/** Its message is what the agent is told. */
export class Denied extends Error {
  /** The user's own words, if any. */
  readonly reason: string;

  constructor(reason: string) {
    super(`Denied. ${reason}`.trim());
    this.reason = reason;
  }
}

/** The user was shown the action, and said no. */
export class DeniedByUser extends Denied {}
