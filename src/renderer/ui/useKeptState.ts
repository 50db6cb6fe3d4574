import { useEffect, useState } from 'react';

/** State that outlives its component, in a map that the caller keeps. */
export function useKeptState<Value>(kept: Map<string, Value> | undefined, key: string, initial: Value) {
  const [value, setValue] = useState(kept?.get(key) ?? initial);
  useEffect(() => void kept?.set(key, value), [kept, key, value]);
  return [value, setValue] as const;
}
