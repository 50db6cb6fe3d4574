// Numbers the matches of a thread from 0, though only their places and counts are known.
import { bestOf } from '../../../../shared/matching.ts';
import type { Place } from '../../../../shared/search.ts';

export interface Match extends Omit<Place, 'count'> {
  /** Its position among all the thread's matches. */
  index: number;
  /** Its position among the matches in the same element. */
  nth: number;
}

export const totalOf = (places: Place[]): number => places.reduce((sum, { count }) => sum + count, 0);

/** Several places can share an element: a reply's pieces of reasoning, for example, are shown as one text. */
const shownTogether = (a: Place, b: Place) =>
  a.seq === b.seq &&
  a.part === b.part &&
  a.call_id === b.call_id &&
  a.stretch?.hash === b.stretch?.hash &&
  a.stretch?.offset === b.stretch?.offset;

/** An index past either end wraps around. */
export function matchAt(places: Place[], unwrapped: number): Match | null {
  const total = totalOf(places);
  const index = ((unwrapped % total) + total) % total;
  let before = 0;
  for (const [position, place] of places.entries()) {
    const { count, ...where } = place;
    if (index < before + count) {
      const earlier = places.slice(0, position).filter((other) => shownTogether(other, place));
      return { ...where, index, nth: totalOf(earlier) + index - before };
    }
    before += count;
  }
  return null;
}

/** The index of the first match from that message on, or else of the last match. */
export const indexNear = (places: Place[], seq: number): number =>
  Math.min(totalOf(places.filter((place) => place.seq < seq)), totalOf(places) - 1);

/** A match's index in newer results for the same query, such as after a reply has arrived. */
export const indexAmong = (places: Place[], previous: Place[], { seq, index }: Match): number =>
  Math.min(indexNear(places, seq) + index - indexNear(previous, seq), totalOf(places) - 1);

/** The index of the match that is closest to the other terms of a search. */
export function indexOfBest(places: Place[]): number {
  const best = bestOf(places);
  return best ? totalOf(places.slice(0, places.indexOf(best))) + (best.closest?.nth ?? 0) : 0;
}
