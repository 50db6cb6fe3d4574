// Holds an agent, for one exchange, in a mode of its own that asks at least as much as Clew's.
import { agentModesFor, permitsAgentMode, type Asking } from '../../../shared/agents.ts';
import { ClewError } from '../../../shared/errors.ts';
import type { Attempt, Permissions } from '../agent.ts';
import type { Conversation } from './conversation.ts';

type Bound = Pick<Attempt, 'options' | 'signal'> & { permissions: Pick<Permissions, 'mode' | 'watchMode'> };

export class ModeBinding {
  readonly #attempt: Bound;
  readonly #conversation: Conversation;
  readonly #asking: Asking | null;
  readonly #outdated = new AbortController();
  readonly #broken = new AbortController();
  readonly #watching = new DisposableStack();

  constructor(attempt: Bound, conversation: Conversation, asking: Asking | null) {
    this.#attempt = attempt;
    this.#conversation = conversation;
    this.#asking = asking;
  }

  /** Aborts when Clew's mode has come to allow less. Some agents take a new mode only with a new prompt. */
  get outdated(): AbortSignal {
    return this.#outdated.signal;
  }

  /** Aborts when the agent has left its mode and cannot be brought back. */
  get broken(): AbortSignal {
    return this.#broken.signal;
  }

  get current(): string | undefined {
    return this.#conversation.option('mode')?.current;
  }

  /**
   * `launchFits`: whether the way it was started will do for Clew's mode of the moment.
   * `wasPlanning`: Clew put it in the mode that it is in, for a turn that is over.
   */
  async bind(launchFits: () => boolean, wasPlanning: boolean): Promise<void> {
    const { permissions, options } = this.#attempt;
    await this.#enter(options.agent_mode, wasPlanning ? undefined : this.current);
    const check = () => {
      if (!this.#holds() || !launchFits()) this.#outdated.abort();
    };
    check();
    this.#watching.defer(permissions.watchMode(check));
    this.#watching.defer(
      this.#conversation.watch(() => {
        if (!this.#holds()) this.#enter().catch((error: unknown) => this.#broken.abort(error));
      }),
    );
  }

  [Symbol.dispose](): void {
    this.#watching.dispose();
  }

  #holds(): boolean {
    return permitsAgentMode(this.#asking, this.#attempt.permissions.mode, this.current);
  }

  /** Fails rather than go on in another mode, which might allow more. */
  async #enter(chosen?: string, current?: string): Promise<void> {
    const { permissions, signal } = this.#attempt;
    const { mode } = permissions;
    const { label } = this.#conversation.connection;
    const offered = this.#conversation.option('mode')?.choices.map(({ value }) => value) ?? [];
    const suitable = agentModesFor(this.#asking, mode, chosen, current);
    if (chosen !== undefined && suitable.includes(chosen) && !offered.includes(chosen))
      throw new ClewError('invalid', `${label} has no mode "${chosen}". Choose another.`);
    const wanted = suitable.find((id) => offered.includes(id));
    if (wanted !== undefined) await this.#conversation.set('mode', wanted, signal);
    if (permitsAgentMode(this.#asking, mode, this.current)) return;
    throw new ClewError(
      'unavailable',
      `${label} did not take a mode in which it asks (${suitable.join(', ')}), so it runs only in Allow all, or with --yes.`,
    );
  }
}
