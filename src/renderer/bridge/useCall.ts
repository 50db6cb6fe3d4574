import { useEffect, useEffectEvent, useState } from 'react';
import { toOutcome, type ErrorCode, type Outcome } from '../../shared/errors.ts';
import type { CallName, InputOf, OutputOf } from '../../shared/ipc/contract.ts';
import { Serial } from '../../shared/serial.ts';
import { call } from './client.ts';

export interface CallResult<T> {
  /** While `pending`, `value` and `error` are still those of the previous input. */
  value: T | undefined;
  error: string | undefined;
  errorCode?: ErrorCode;
  pending: boolean;
}

/**
 * Makes a call, and again when its input or `version` changes; a null input makes no call.
 * Inputs that come and go while a call is in flight are skipped, so a held key cannot pile up work.
 */
export function useCall<Name extends CallName>(
  name: Name,
  input: InputOf<Name> | null,
  version: number | string = 0,
): CallResult<OutputOf<Name>> {
  const key = input === null ? null : JSON.stringify([name, input]);
  const [serial] = useState(() => new Serial());
  const [result, setResult] = useState<{ key: string | null; outcome?: Outcome<OutputOf<Name>> }>({
    key: null,
  });
  const request = useEffectEvent(() => (input === null ? undefined : toOutcome(() => call(name, input))));

  useEffect(() => {
    let current = true;
    void serial.run(async () => {
      if (current) setResult({ key, outcome: await request() });
    });
    return () => {
      current = false;
    };
  }, [key, version, serial]);

  const { outcome } = result;
  return {
    value: outcome?.ok ? outcome.value : undefined,
    error: outcome?.ok === false ? outcome.failure.message : undefined,
    errorCode: outcome?.ok === false ? outcome.failure.code : undefined,
    pending: result.key !== key,
  };
}
