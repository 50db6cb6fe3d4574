// A history that is a tree is imported whole, in the order written. A note marks where the user went back.
import { countOf } from '../../../shared/text.ts';
import type { Content } from './format.ts';

export const wentBack = (turns: number): Content => ({
  kind: 'note',
  text: `The user went back here, abandoning the last ${turns === 1 ? 'turn' : countOf(turns, 'turn')}.`,
});

export class Branches {
  /** For each record, how many prompts lie on the way to it. */
  readonly #depths = new Map<string, number>();
  #depth = 0;

  has(id: string): boolean {
    return this.#depths.has(id);
  }

  /**
   * The record's parts, after a note if it is a prompt that does not follow on the one before.
   * Only a prompt counts, since parallel results and progress records branch off all the time.
   */
  follow(id: string | undefined, parent: string | undefined, parts: Content[]): Content[] {
    const from = (parent === undefined ? undefined : this.#depths.get(parent)) ?? this.#depth;
    const isPrompt = parts.some(({ kind }) => kind === 'prompt');
    const abandoned = isPrompt ? this.#depth - from : 0;
    if (isPrompt) this.#depth = from + 1;
    if (id !== undefined) this.#depths.set(id, isPrompt ? this.#depth : from);
    return abandoned > 0 ? [wentBack(abandoned), ...parts] : parts;
  }
}
