import { create } from 'zustand';
import { toOutcome } from '../../../shared/errors.ts';
import { termsOf } from '../../../shared/matching.ts';
import type { FindResults } from '../../../shared/search.ts';
import { foldText } from '../../../shared/text.ts';
import { call } from '../../bridge/client.ts';
import { coalesce } from '../../bridge/coalesce.ts';
import { focusComposer } from '../composer/draft-store.ts';
import { topSeq } from '../timeline/scroller.ts';
import { ensureLoaded, useTimeline } from '../timeline/timeline-store.ts';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { indexAmong, indexNear, matchAt, type Match } from './matches.logic.ts';

interface FindState {
  /** Null while the bar is closed. Each request to focus it makes a new object. */
  bar: object | null;
  query: string;
  /** The latest results, which answer an earlier query until the next ones come. */
  answer: (FindResults & { query: string }) | null;
  error: string | null;
  /** The folded texts to highlight. `current` is a match of the first. */
  terms: string[];
  /** The match to show. Each move makes a new object. */
  current: Match | null;
  /** Its number, which can change while it stays where it is. */
  index: number;
  /** Outdates the requests before it. */
  request: object | null;
}

const CLOSED = { bar: null, answer: null, error: null, terms: [], current: null, request: null };

export const useFind = create<FindState>(() => ({ ...CLOSED, query: '', index: 0 }));

const { getState, setState } = useFind;

/** The current match, if it is in this message. */
export const useCurrentMatch = (seq: number | undefined): Match | undefined =>
  useFind(({ current }) => (current && current.seq === seq ? current : undefined));

const loadCurrent = coalesce(async () => {
  const { current } = getState();
  if (current) await ensureLoaded(current.seq);
});

function moveTo(current: Match | null): void {
  setState({ current, index: current?.index ?? 0 });
  toastOnError(loadCurrent());
}

/** Undefined if it failed, or was outdated on the way. */
async function ask(query: string, seq?: number): Promise<FindResults | undefined> {
  const { id } = useTimeline.getState();
  if (id === null) return undefined;
  const request = {};
  setState({ request });
  const outcome = await toOutcome(() => call('search.find', { id, query, seq }));
  if (getState().request !== request) return undefined;
  setState({ error: outcome.ok ? null : outcome.failure.message });
  return outcome.ok ? outcome.value : undefined;
}

/** Moves to the nearest match of a new query. For the same one, as when the thread has grown, it only counts again. */
export async function runFind(): Promise<void> {
  const { query } = getState();
  const results = await ask(query);
  if (!results) return;
  const { answer, current, index } = getState();
  const { places } = results;
  setState({ answer: { ...results, query }, terms: places.length > 0 ? [foldText(query)] : [] });
  if (answer?.query === query && current && places.some(({ seq }) => seq === current.seq))
    setState({ index: indexAmong(places, answer.places, { ...current, index }) });
  else if (answer?.query !== query) moveTo(matchAt(places, indexNear(places, current?.seq ?? topSeq())));
  else setState({ current: null, index: -1 });
}

export function setFindQuery(query: string): void {
  setState({ query });
  toastOnError(runFind());
}

export function openFind(): void {
  const wasOpen = getState().bar !== null;
  setState({ bar: {} });
  if (!wasOpen) toastOnError(runFind());
}

export const clearFind = (): void => setState(CLOSED);

export function closeFind(): void {
  clearFind();
  focusComposer();
}

export function stepFind(by: 1 | -1): void {
  const { bar, answer, query, current, index } = getState();
  if (!bar) openFind();
  else if (answer?.query === query) moveTo(matchAt(answer.places, current || by === 1 ? index + by : -1));
}

/** Shows where a search of all threads matched in a message of the open one. Ctrl+F goes on from there. */
export async function showHit(search: string, seq: number): Promise<void> {
  const terms = termsOf(search);
  const [query = ''] = terms;
  setState({ ...CLOSED, query, terms });
  const results = await ask(query, seq);
  if (results) moveTo(matchAt(results.places, 0));
}
