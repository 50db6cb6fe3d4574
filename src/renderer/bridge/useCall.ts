import { useEffect, useEffectEvent, useState } from 'react';
import { toOutcome, type Outcome } from '../../shared/errors.ts';
import type { CallName, InputOf, OutputOf } from '../../shared/ipc/contract.ts';
import { Serial } from '../../shared/serial.ts';
import { call } from './client.ts';

export interface Answer<T> {
  /** While `pending`, these still answer the previous input. */
  value: T | undefined;
  error: string | undefined;
  pending: boolean;
}

/**
 * Makes a call, and again when its input or `version` changes; a null input asks nothing.
 * Inputs that come and go while a call is out are skipped, so a held key cannot pile up work.
 */
export function useCall<Name extends CallName>(
  name: Name,
  input: InputOf<Name> | null,
  version = 0,
): Answer<OutputOf<Name>> {
  const question = input === null ? null : JSON.stringify([name, input]);
  const [serial] = useState(() => new Serial());
  const [answer, setAnswer] = useState<{ question: string | null; outcome?: Outcome<OutputOf<Name>> }>({
    question: null,
  });
  const ask = useEffectEvent(() => (input === null ? undefined : toOutcome(() => call(name, input))));

  useEffect(() => {
    let wanted = true;
    void serial.run(async () => {
      if (wanted) setAnswer({ question, outcome: await ask() });
    });
    return () => {
      wanted = false;
    };
  }, [question, version, serial]);

  const { outcome } = answer;
  return {
    value: outcome?.ok ? outcome.value : undefined,
    error: outcome?.ok === false ? outcome.failure.message : undefined,
    pending: answer.question !== question,
  };
}
