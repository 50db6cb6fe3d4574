import { GitMerge, Undo2 } from 'lucide-react';
import { useState } from 'react';
import type { Move } from '../../../shared/log/events.ts';
import { describeMove, isUndo } from '../../../shared/move-text.ts';
import { call } from '../../bridge/client.ts';
import { Button } from '../../ui/Button.tsx';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { useThread, useTimeline } from '../thread-view/index.ts';
import { Marker } from './Markers.tsx';

export function MoveMarker({ id, move }: { id: string; move: Move }) {
  const writable = useThread(({ thread }) => !thread?.read_only);
  const undone = useTimeline(({ range }) =>
    range.entries.some((entry) => entry.type === 'move' && entry.undoes === move.seq),
  );
  const [working, setWorking] = useState(false);
  function undo() {
    setWorking(true);
    toastOnError(call('review.undo', { id, seq: move.seq }).finally(() => setWorking(false)));
  }
  return (
    <Marker icon={move.reason === 'revert' ? Undo2 : GitMerge}>
      {describeMove(move)}
      {writable && !undone && (
        <Button disabled={working} onClick={undo}>
          {isUndo(move) ? 'Redo' : 'Undo'}
        </Button>
      )}
    </Marker>
  );
}
