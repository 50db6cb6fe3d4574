// A server's tools, kept up to date.
import { SdkErrorCode, type Client, type Tool } from '@modelcontextprotocol/client';
import type { Clock } from '../../../shared/clock.ts';
import { failedAs } from './server-errors.ts';

/** Not every server tells of a change, and its word can be lost, so an older list is asked for again. */
const FRESH_MS = 60_000;
/** A server that is busy with a call does not hold up a turn: the last list stands. */
const RELIST_MS = 3000;

export class ToolList {
  readonly #client: Client;
  readonly #clock: Clock;
  #last: Tool[] | undefined;
  #listing: Promise<Tool[]> | undefined;
  #staleAt = 0;

  constructor(client: Client, clock: Clock) {
    this.#client = client;
    this.#clock = clock;
  }

  get(): Promise<Tool[]> {
    const now = this.#clock.now().getTime();
    if (!this.#listing || now >= this.#staleAt) {
      this.#staleAt = now + FRESH_MS;
      this.#listing = this.#list();
    }
    return this.#listing;
  }

  invalidate(): void {
    this.#staleAt = 0;
  }

  /** The SDK reads every page, and answers by itself for as long as the server said that the list keeps. */
  async #list(): Promise<Tool[]> {
    try {
      const { tools } = await this.#client.listTools(undefined, this.#last && { timeout: RELIST_MS });
      // Clew does not run tasks, and such a tool refuses a plain call.
      return (this.#last = tools.filter(({ execution }) => execution?.taskSupport !== 'required'));
    } catch (error) {
      if (this.#last && failedAs(error, SdkErrorCode.RequestTimeout)) return this.#last;
      this.invalidate();
      throw error;
    }
  }
}
