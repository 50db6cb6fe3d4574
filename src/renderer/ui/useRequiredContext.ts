import { use, type Context } from 'react';

/** Reads a context that has no sensible default. */
export function useRequiredContext<Value>(context: Context<Value | null>): Value {
  const value = use(context);
  if (value === null) throw new Error('This component was rendered outside the provider that it needs.');
  return value;
}
