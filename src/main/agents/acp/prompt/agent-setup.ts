// What an external agent is given of the user's set-up, and the commands that it has by itself.
import type { AvailableCommand } from '@agentclientprotocol/sdk';
import { pause, type Clock } from '../../../../shared/clock.ts';
import type { Quirks } from '../presets/preset.ts';

/** An agent that has commands names them just after it opens a conversation. Others never say that they have none. */
const NAMING_MS = 500;

export interface AgentSetup {
  /** Logs what is to be sent for a message that names a command, unless that is one of the agent's own. */
  expand(own: string[]): Promise<void>;
  /** The user's instructions in Clew's home, without the files that the agent reads by itself. */
  instructions(reads: Quirks['userInstructions']): Promise<string>;
}

export class AgentCommands {
  readonly #named = new AbortController();
  #list: AvailableCommand[] = [];
  #listener: ((list: AvailableCommand[]) => void) | undefined;

  set(list: AvailableCommand[]): void {
    this.#list = list;
    this.#named.abort();
    this.#listener?.(list);
  }

  /** Tells one listener of the list, now if it is known, and whenever it changes. */
  watch(listener: (list: AvailableCommand[]) => void): void {
    this.#listener = listener;
    if (this.#named.signal.aborted) listener(this.#list);
  }

  async names(clock: Clock): Promise<string[]> {
    await pause(clock, NAMING_MS, this.#named.signal);
    return this.#list.map(({ name }) => name);
  }
}
