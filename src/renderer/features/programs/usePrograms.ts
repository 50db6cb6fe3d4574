import { useEffect, useState } from 'react';
import type { ProgramInfo } from '../../../shared/programs.ts';
import { onPush } from '../../bridge/client.ts';
import { useCall } from '../../bridge/useCall.ts';
import { useTick } from '../../ui/useTick.ts';
import { useThread } from '../thread-view/index.ts';

const PORTS_MS = 1500;

/** The open thread's programs, oldest first. */
export function usePrograms(): { all: ProgramInfo[]; running: ProgramInfo[]; error: string | undefined } {
  const id = useThread((state) => state.id);
  const [changes, setChanges] = useState(0);
  const [isWatching, setIsWatching] = useState(false);
  useEffect(
    () => onPush('programs.changed', (push) => push.id === id && setChanges((count) => count + 1)),
    [id],
  );
  const tick = useTick(isWatching ? PORTS_MS : null);
  const { value, error, pending } = useCall(
    'programs.list',
    id === null ? null : { id },
    `${changes} ${tick}`,
  );
  const all = pending ? [] : (value ?? []);
  const running = all.filter(({ ended }) => !ended);
  if (isWatching !== running.length > 0) setIsWatching(running.length > 0);
  return { all, running, error };
}
