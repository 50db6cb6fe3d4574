import { useEffect, useEffectEvent, useState } from 'react';
import { toOutcome, type Outcome } from '../../../shared/errors.ts';
import type { InputOf } from '../../../shared/ipc/contract.ts';
import type { SearchResults } from '../../../shared/search.ts';
import { call } from '../../bridge/client.ts';
import type { CallResult } from '../../bridge/useCall.ts';

const WHILE_INDEXING_MS = 200;

/** Like `useCall`, but a new query does not wait for the one in flight, and the search repeats until the index has caught up. */
export function useSearch(
  input: InputOf<'search.threads'> | null,
  version: number,
): CallResult<SearchResults> {
  const key = JSON.stringify(input);
  const [result, setResult] = useState<{ key: string; outcome: Outcome<SearchResults> }>();
  const request = useEffectEvent(() => input && toOutcome(() => call('search.threads', input)));

  useEffect(() => {
    let current = true;
    let timer: number | undefined;
    const search = () =>
      void request()?.then((outcome) => {
        if (!current) return;
        setResult({ key, outcome });
        if (outcome.ok && outcome.value.indexing) timer = window.setTimeout(search, WHILE_INDEXING_MS);
      });
    search();
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [key, version]);

  const outcome = result?.outcome;
  return {
    value: outcome?.ok ? outcome.value : undefined,
    error: outcome?.ok === false ? outcome.failure.message : undefined,
    pending: result?.key !== key,
  };
}
