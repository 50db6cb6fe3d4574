import { useEffect, useMemo, useState } from 'react';
import { onPush } from '../../bridge/client.ts';
import { useCall } from '../../bridge/useCall.ts';

/** The `seq` of each prompt that can be rewound to. It is asked again when `latest`, the newest checkpoint in view, changes. */
export function useKeptCheckpoints(id: string, latest: number | undefined): Set<number> {
  const [removals, setRemovals] = useState(0);
  useEffect(() => {
    const askAgain = () => setRemovals((count) => count + 1);
    const unsubscribe = onPush('checkpoints.changed', askAgain);
    // Another process, such as `clew sweep`, sends no push.
    window.addEventListener('focus', askAgain);
    return () => {
      unsubscribe();
      window.removeEventListener('focus', askAgain);
    };
  }, []);
  const { value } = useCall(
    'rewind.kept',
    latest === undefined ? null : { id },
    `${latest ?? 0} ${removals}`,
  );
  return useMemo(() => new Set(value), [value]);
}
