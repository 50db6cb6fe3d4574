import { useState } from 'react';
import type { Receipt } from '../../../shared/receipts.ts';
import { useCall } from '../../bridge/useCall.ts';
import { Button } from '../../ui/Button.tsx';
import { Dialog, DialogBody, DialogFoot } from '../../ui/dialogs/Dialog.tsx';
import { timeLabel } from '../../ui/format.logic.ts';
import { Hint, Item, Items } from '../../ui/Items.tsx';
import { Tag, type Tone } from '../../ui/Marks.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { useNow } from '../../ui/useNow.ts';
import { ThreadLink } from '../thread/index.ts';

const PAGE_SIZE = 50;

const OUTCOMES: Record<Receipt['outcome'], [Tone, string]> = {
  ok: ['success', 'Done'],
  error: ['danger', 'Failed'],
  stopped: ['quiet', 'Stopped'],
  started: ['warning', 'Started'],
  unknown: ['warning', 'Unknown'],
};

export function ActivityDialog() {
  const [cursors, setCursors] = useState<string[]>([]);
  const { value, error } = useCall('receipts.list', { cursor: cursors.at(-1), limit: PAGE_SIZE });
  const now = useNow();
  const older = value?.next_cursor;
  return (
    <Dialog title="Activity">
      <DialogBody>
        <Hint>
          Each approved action leaves a receipt. It holds a hash of the input, never the input itself.
        </Hint>
        {error && <Notice tone="danger">{error}</Notice>}
        {value?.items.length === 0 && <p>No agent has changed a file or run a command yet.</p>}
        <Items label="Receipts">
          {value?.items.map(({ id, tool, outcome, created_at, input_hash, ...thread }) => (
            <Item
              key={id}
              detail={
                <>
                  {timeLabel(created_at, now)} in <ThreadLink {...thread} />
                </>
              }
              actions={<Tag tone={OUTCOMES[outcome][0]}>{OUTCOMES[outcome][1]}</Tag>}
            >
              {tool} <code title={input_hash}>{input_hash.slice(0, 8)}</code>
            </Item>
          ))}
        </Items>
      </DialogBody>
      {(older || cursors.length > 0) && (
        <DialogFoot>
          <Button disabled={cursors.length === 0} onClick={() => setCursors(cursors.slice(0, -1))}>
            Newer
          </Button>
          <Button disabled={!older} onClick={() => older && setCursors([...cursors, older])}>
            Older
          </Button>
        </DialogFoot>
      )}
    </Dialog>
  );
}
