import { useEffect, useEffectEvent, useState } from 'react';
import { toOutcome, type Outcome } from '../../../shared/errors.ts';
import type { InputOf } from '../../../shared/ipc/contract.ts';
import type { SearchResults } from '../../../shared/search.ts';
import { call } from '../../bridge/client.ts';
import type { Answer } from '../../bridge/useCall.ts';

const WHILE_INDEXING_MS = 200;

/** Like `useCall`, but a new query ends the one that is out, and it asks again until the index has caught up. */
export function useSearch(input: InputOf<'search.threads'> | null, version: number): Answer<SearchResults> {
  const question = JSON.stringify(input);
  const [answer, setAnswer] = useState<{ question: string; outcome: Outcome<SearchResults> }>();
  const ask = useEffectEvent(() => input && toOutcome(() => call('search.threads', input)));

  useEffect(() => {
    let wanted = true;
    let timer: number | undefined;
    const search = () =>
      void ask()?.then((outcome) => {
        if (!wanted) return;
        setAnswer({ question, outcome });
        if (outcome.ok && outcome.value.indexing) timer = window.setTimeout(search, WHILE_INDEXING_MS);
      });
    search();
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [question, version]);

  const outcome = answer?.outcome;
  return {
    value: outcome?.ok ? outcome.value : undefined,
    error: outcome?.ok === false ? outcome.failure.message : undefined,
    pending: answer?.question !== question,
  };
}
