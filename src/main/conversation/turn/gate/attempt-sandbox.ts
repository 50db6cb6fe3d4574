// Says whether an attempt's commands can run in the sandbox, and gives each call its confinement.
import { ClewError, messageOf } from '../../../../shared/errors.ts';
import type { Place } from '../../../../shared/log/place.ts';
import type { TurnOptions } from '../../../../shared/prompt.ts';
import type { Control } from '../../../agents/gate.ts';
import type { Confinement } from '../../../workspace/processes/confinement.ts';
import type { Ask } from '../../../workspace/sandbox/network/hosts.ts';
import type { ProjectSandbox } from '../../../workspace/sandbox/project-sandbox.ts';
import type { Stores } from '../../stores.ts';
import type { Approvals } from './approvals.ts';
import type { Protection } from './protection.ts';

const NO_CHECKPOINT = 'The sandbox needs a checkpoint of the whole project, and this turn has none.';
const NO_TURN =
  'Clew can ask the user only while a turn runs a command. Start the program again to be asked.';

export type SandboxStores = Stores<'sandboxes' | 'checkpoints' | 'secrets'>;

/** The place of an attempt in Auto says whether the machine has a sandbox. An external agent has its own, or none. */
export async function withSandbox(
  { sandboxes }: Stores<'sandboxes'>,
  { mode, agent }: TurnOptions,
  place: Place,
): Promise<Place> {
  if (mode !== 'auto' || agent !== 'assistant' || place.project === null) return place;
  return { ...place, sandbox: { problem: await sandboxes.problem({ retest: true }) } };
}

export interface AttemptSandboxParts {
  stores: SandboxStores;
  thread: string;
  place: Place;
  approvals: Approvals;
}

export class AttemptSandbox {
  readonly #parts: AttemptSandboxParts;
  readonly #ended = new AbortController();
  #protection: Protection | undefined;
  #project: Promise<ProjectSandbox> | undefined;

  constructor(parts: AttemptSandboxParts) {
    this.#parts = parts;
  }

  /** In Auto it gets ready for the first command while the model is being asked. */
  begin(protection: Protection | undefined): void {
    this.#protection = protection;
    // A failure is left for that command to meet.
    if (this.#parts.place.sandbox) this.#warmUp().catch(() => undefined);
  }

  /** Whether commands run in it now, even if the user switched to Auto only during the turn. */
  get isInUse(): boolean {
    const { place, approvals } = this.#parts;
    return approvals.mode === 'auto' && (place.sandbox?.problem === null || this.#project !== undefined);
  }

  /** Why commands cannot run in the sandbox; null if they can. */
  async problem(): Promise<string | null> {
    const { stores, place } = this.#parts;
    // The turn has said why, and how to mend it.
    if (place.sandbox?.problem) return 'This machine has none that works.';
    const protection = this.#protection;
    if (!protection) return NO_CHECKPOINT;
    const [problem, whole] = await Promise.all([stores.sandboxes.problem(), protection.isWhole()]);
    return problem ?? (whole ? null : NO_CHECKPOINT);
  }

  async forCall(admit: Control['require']): Promise<Confinement & Disposable> {
    const ended = this.#ended.signal;
    const ask: Ask = async (action, withdrawn) => {
      try {
        if (!ended.aborted) await admit(action, AbortSignal.any([withdrawn, ended]));
        else if (!(await this.#parts.approvals.allows({ tool: 'shell', action }))) throw new Error(NO_TURN);
        return null;
      } catch (error) {
        return ended.aborted ? { why: NO_TURN, unasked: true } : { why: messageOf(error) };
      }
    };
    return (await this.#open()).forCall(ask);
  }

  /** Takes back the questions of programs that go on. */
  close(): void {
    this.#ended.abort();
  }

  async #warmUp(): Promise<void> {
    const { stores, thread } = this.#parts;
    const sandbox = await stores.sandboxes.of(thread);
    if (this.#hasEnded()) return;
    const [problem] = await Promise.all([this.problem(), sandbox.getReady()]);
    if (problem === null && !this.#hasEnded()) await this.#open();
  }

  #hasEnded(): boolean {
    return this.#ended.signal.aborted;
  }

  #open(): Promise<ProjectSandbox> {
    return (this.#project ??= this.#load().catch((error: unknown) => {
      this.#project = undefined;
      throw error;
    }));
  }

  async #load(): Promise<ProjectSandbox> {
    const { stores, thread, place, approvals } = this.#parts;
    const { project, folder, checkpoint_root: root } = place;
    if (root === null || project === null) throw new ClewError('unavailable', NO_CHECKPOINT);
    const [{ ProjectSandbox }, sandbox, firstOutline, linkedOutside, originals, nearby] = await Promise.all([
      import('../../../workspace/sandbox/project-sandbox.ts'),
      stores.sandboxes.of(thread),
      stores.checkpoints.outline(root),
      stores.checkpoints.linkedOutside(root),
      // The project of a worktree has secret files too.
      place.worktree === undefined ? [] : stores.secrets.findFiles(project),
      stores.secrets.findNearby(place.worktree === undefined ? root : project),
    ]);
    return new ProjectSandbox({
      sandbox,
      folder,
      root,
      firstOutline,
      linkedOutside,
      outline: (known) => stores.checkpoints.outlineSince(root, known),
      secretFiles: () => [...stores.secrets.files(root), ...originals, ...nearby],
      ruledPaths: (walks) => approvals.paths(walks),
      ended: this.#ended.signal,
    });
  }
}
