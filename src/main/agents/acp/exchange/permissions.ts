// An agent's requests to act, taken through the gate.
import { resolve } from 'node:path';
import type {
  PermissionOption,
  RequestPermissionOutcome,
  WriteTextFileRequest,
} from '@agentclientprotocol/sdk';
import type { Action } from '../../../../shared/approval.ts';
import { ClewError } from '../../../../shared/errors.ts';
import { Denied } from '../../gate.ts';
import { asOneDiff, type WorkspaceFiles } from './workspace-files.ts';
import type { ReportedCall } from './reported-call.ts';

export interface PermissionAnswer {
  outcome: RequestPermissionOutcome;
  /** Why not, if the call was refused. */
  refusal?: string;
}

const ALWAYS_ONLY =
  'The agent would take only a lasting permission, which Clew does not give on your behalf.';

/** An agent runs the hooks, servers and rules in its settings, so a change to them is more than an edit. */
const AGENT_SETTINGS = /(^|[\\/])(\.(claude|codex|gemini|opencode)[\\/]|(\.mcp|opencode)\.jsonc?$)/i;

/** Never an "always": the agent would keep it beyond this thread, and stop asking. */
function select(options: PermissionOption[], kind: 'allow_once' | 'reject_once'): RequestPermissionOutcome {
  const option = options.find((candidate) => candidate.kind === kind);
  return option ? { outcome: 'selected', optionId: option.optionId } : { outcome: 'cancelled' };
}

export class Permissions {
  /** How many requests have been refused. */
  refusals = 0;
  readonly #label: string;
  readonly #folder: string;
  readonly #files: WorkspaceFiles;
  readonly #reasonsGiven = new Set<string>();
  readonly #untold: string[] = [];

  constructor(agent: { label: string; folder: string }, files: WorkspaceFiles) {
    this.#label = agent.label;
    this.#folder = agent.folder;
    this.#files = files;
  }

  async decide(
    call: ReportedCall,
    options: PermissionOption[],
    withdrawn: AbortSignal,
  ): Promise<PermissionAnswer> {
    try {
      const outcome = select(options, 'allow_once');
      if (outcome.outcome === 'cancelled') throw new ClewError('unavailable', ALWAYS_ONLY);
      await call.gated.permit(call.name, await this.#actionsOf(call), withdrawn);
      return { outcome };
    } catch (error) {
      if (withdrawn.aborted || !(error instanceof Error)) return { outcome: { outcome: 'cancelled' } };
      this.refusals++;
      this.#noteReason(call, error instanceof Denied ? error.reason : error.message);
      return { outcome: select(options, 'reject_once'), refusal: error.message };
    }
  }

  async write(call: ReportedCall, request: WriteTextFileRequest, withdrawn: AbortSignal): Promise<void> {
    const plan = await this.#files.planWrite(request, call.diffs);
    const { diff } = await call.gated.perform(call.name, plan, withdrawn);
    if (call.diffs.length === 0) call.shownDiff = diff;
  }

  /** The protocol's answer has no place for a reason, so those given since last time go in a prompt. */
  takeReasons(): string {
    return this.#untold.splice(0).join('\n');
  }

  /** Each once, or an agent that keeps asking would be prompted without end. */
  #noteReason(call: ReportedCall, reason: string): void {
    if (reason === '' || this.#reasonsGiven.has(reason)) return;
    this.#reasonsGiven.add(reason);
    const target = call.target((path) => this.#files.nameOf(path));
    this.#untold.push(`[Your request (${call.name} ${target}) was denied: ${reason}]`);
  }

  async #actionsOf(call: ReportedCall): Promise<Action[]> {
    const { command, plan, kind, diffs, paths } = call;
    if (call.lookup) return [];
    if (command)
      return [
        { kind: 'command', command: command.command, folder: resolve(this.#folder, command.folder ?? '') },
      ];
    if (plan !== undefined) return [{ kind: 'plan', name: this.#label, text: plan }];
    if (call.host !== undefined) return [{ kind: 'fetch', host: call.host }];
    if ((kind === 'read' || kind === 'search') && paths.length > 0)
      return Promise.all(paths.map((path) => this.#files.readAction(path)));
    const touched =
      kind === 'execute'
        ? []
        : await Promise.all(call.files.map((path) => this.#files.workspace.resolve(path)));

    await this.#files.refuseMasks(diffs);
    const edits = await this.#files.diffs(diffs, 'proposed');
    call.shownDiff = asOneDiff(edits);
    const showsAll = paths.every((path) => diffs.some((diff) => diff.path === path));
    const isPlain = edits.length > 0 && !edits.some(({ path }) => AGENT_SETTINGS.test(path));
    if (isPlain && showsAll && (kind === 'edit' || kind === 'other'))
      return edits.map((edit) => ({ kind: 'edit', ...edit }));

    const files = showsAll ? '' : paths.map((path) => this.#files.nameOf(path)).join('\n');
    const input = [JSON.stringify(call.input ?? {}, null, 2), files, call.output, call.shownDiff];
    const shown = input.filter((part) => part && part !== '{}').join('\n\n');
    const name = `${this.#label}: ${call.title || call.name}`;
    return [
      {
        kind: 'tool',
        name,
        id: call.ruleName,
        input: shown,
        ...(kind === 'search' ? { readOnly: true } : { changes: touched }),
      },
    ];
  }
}
