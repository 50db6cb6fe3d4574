// The lines that a thread has added and deleted. The rows that ask at one moment share a call.
import { useEffect } from 'react';
import { create } from 'zustand';
import { MOST_STATS } from '../../../shared/limits.ts';
import type { ChangeSummary } from '../../../shared/rewind.ts';
import { call, onPush } from '../../bridge/client.ts';
import { coalesce } from '../../bridge/coalesce.ts';

const useStats = create<Record<string, ChangeSummary | null>>(() => ({}));
const wanted = new Set<string>();

const fetchWanted = coalesce(async () => {
  while (wanted.size > 0) {
    const ids = [...wanted].slice(0, MOST_STATS);
    for (const id of ids) wanted.delete(id);
    // A row with no counts claims nothing, and the review pane says what is wrong.
    const none = Object.fromEntries(ids.map((id) => [id, null]));
    useStats.setState(await call('review.stats', { ids }).catch(() => none));
  }
});

function request(id: string): void {
  wanted.add(id);
  void fetchWanted();
}

/** Asks only while `enabled`, and again when `version` changes or files are moved. */
export function useDiffstat(id: string, enabled: boolean, version: string): ChangeSummary | null {
  useEffect(() => {
    if (!enabled) return undefined;
    request(id);
    return onPush('review.changed', (push) => push.id === id && request(id));
  }, [id, enabled, version]);
  return useStats((stats) => (Object.hasOwn(stats, id) ? (stats[id] ?? null) : null));
}
