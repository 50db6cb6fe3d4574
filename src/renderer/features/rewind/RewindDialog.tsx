import { useState } from 'react';
import type { RewindScope } from '../../../shared/log/events.ts';
import type { ChangeSummary, CheckpointRow } from '../../../shared/rewind.ts';
import { countOf } from '../../../shared/text.ts';
import { useCall } from '../../bridge/useCall.ts';
import { Button } from '../../ui/Button.tsx';
import { closeDialog, currentDialog } from '../../ui/dialogs/dialog-store.ts';
import { DialogFoot } from '../../ui/dialogs/Dialog.tsx';
import { ListDialog } from '../../ui/dialogs/ListDialog.tsx';
import { SegmentedControl, type Choice } from '../../ui/Field.tsx';
import { ago } from '../../ui/format.logic.ts';
import { Kbd, LineCounts, Spinner } from '../../ui/Marks.tsx';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { useNow } from '../../ui/useNow.ts';
import { useThreadView } from '../thread-view/index.ts';
import { rewind, type RewindChoices } from './rewind-actions.ts';
import styles from './Rewind.module.css';
import { RewindPreview } from './RewindPreview.tsx';

const VISIBLE_ROWS = 10;
const SCOPES: Choice<RewindScope>[] = [
  { value: 'both', label: 'Files and chat' },
  { value: 'files', label: 'Files only' },
  { value: 'chat', label: 'Chat only' },
];

/** Asks for the rows in view first, then for the rest. */
function useSummaries({ id, rows, turn, chatOnly }: RewindChoices): Map<number, ChangeSummary | undefined> {
  const turns = chatOnly === null ? rows.map((row) => row.turn) : [];
  const visible = turns.splice(Math.max(0, turns.indexOf(turn ?? 0) + 1 - VISIBLE_ROWS), VISIBLE_ROWS);
  const first = useCall('rewind.summaries', visible.length > 0 ? { id, turns: visible } : null).value;
  const rest = useCall('rewind.summaries', first && turns.length > 0 ? { id, turns } : null).value;
  const summaries = [...(first ?? []), ...(rest ?? [])];
  return new Map([...visible, ...turns].map((each, index) => [each, summaries[index]]));
}

function TurnRow({ row, summary }: { row: CheckpointRow; summary: ChangeSummary | undefined }) {
  return (
    <div className={styles.turn}>
      <span className={styles.number}>{row.turn}</span> <span className={styles.prompt}>{row.prompt}</span>{' '}
      <span className={styles.facts}>
        <span>{ago(row.created_at, useNow())}</span> {summary?.files === 0 && <span>no changes</span>}
        {!!summary?.files && (
          <span>
            {countOf(summary.files, 'file')} · <LineCounts {...summary} />
          </span>
        )}
      </span>
    </div>
  );
}

export function RewindDialog(choices: RewindChoices) {
  const view = useThreadView();
  const { id, revision, rows, chatOnly } = choices;
  const scopes = SCOPES.filter(({ value }) => chatOnly === null || value === 'chat');
  const [scope, setScope] = useState<RewindScope>(chatOnly === null ? 'both' : 'chat');
  const [kept, setKept] = useState<Record<number, string[]>>({});
  const [busy, setBusy] = useState(false);
  const summaries = useSummaries(choices);

  const run = ({ turn }: CheckpointRow) => {
    if (busy) return;
    setBusy(true);
    // The user may open another dialog while the rewind runs.
    const self = currentDialog();
    const close = () => currentDialog() === self && closeDialog();
    toastOnError(rewind(view, id, { turn, scope, revision, keep: kept[turn] ?? [] }, close));
  };
  const stepScope = (key: string) => {
    const step = Number(key === 'ArrowRight') - Number(key === 'ArrowLeft');
    setScope(scopes[scopes.findIndex(({ value }) => value === scope) + step]?.value ?? scope);
  };

  return (
    <ListDialog
      title={chatOnly === null ? 'Rewind to checkpoint' : 'Rewind chat'}
      items={rows}
      keyOf={({ turn }) => String(turn)}
      initialKey={String(choices.turn)}
      row={(row) => <TurnRow row={row} summary={summaries.get(row.turn)} />}
      preview={({ turn }) => (
        <RewindPreview
          id={id}
          turn={turn}
          scope={scope}
          whyChatOnly={chatOnly}
          kept={kept[turn] ?? []}
          onKeep={(paths) => setKept({ ...kept, [turn]: paths })}
        />
      )}
      foot={(row) => (
        <DialogFoot>
          <SegmentedControl label="What to rewind" choices={scopes} value={scope} onChange={setScope} />
          <span className={styles.keys}>{scopes.length > 1 && <Kbd>← →</Kbd>} You can undo this.</span>
          <Button onClick={closeDialog}>Cancel</Button>
          <Button variant="primary" onClick={() => row && run(row)}>
            {busy && <Spinner />} Rewind
          </Button>
        </DialogFoot>
      )}
      onListKey={stepScope}
      onPick={run}
    />
  );
}
