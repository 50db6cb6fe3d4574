import type { StorageReport } from '../../../shared/retention.ts';
import { call } from '../../bridge/client.ts';
import { useSubmit } from '../../bridge/useSubmit.ts';
import { Button } from '../../ui/Button.tsx';
import { bytes, folderName } from '../../ui/format.logic.ts';
import { Hint, Item, Items } from '../../ui/Items.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Heading } from '../../ui/Setting.tsx';
import { ThreadLink } from '../thread/index.ts';

type Row = StorageReport['worktrees'][number];

function Worktree({ row, onRemoved }: { row: Row; onRemoved: () => void }) {
  const { busy, error, submit } = useSubmit();
  const remove = () => submit(() => call('worktree.remove', { id: row.thread_id }).then(onRemoved));
  return (
    <Item
      detail={`${folderName(row.project)} · ${bytes(row.bytes)}`}
      actions={
        <Button disabled={busy} onClick={remove}>
          {busy ? 'Removing…' : 'Remove'}
        </Button>
      }
      footer={error && <Notice tone="danger">{error}</Notice>}
    >
      <ThreadLink thread_id={row.thread_id} thread_title={row.title} />
    </Item>
  );
}

export const Worktrees = ({ rows, onRemoved }: { rows: Row[]; onRemoved: () => void }) =>
  rows.length > 0 && (
    <>
      <Heading>Worktrees</Heading>
      <Items label="Worktrees">
        {rows.map((row) => (
          <Worktree key={row.thread_id} row={row} onRemoved={onRemoved} />
        ))}
      </Items>
      <Hint>Removing one loses nothing. Its thread’s next message brings it back.</Hint>
    </>
  );
