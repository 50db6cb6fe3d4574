import { GitBranch } from 'lucide-react';
import { memo, useState } from 'react';
import { directionOf } from '../../../shared/direction.ts';
import { messageOf } from '../../../shared/errors.ts';
import type { RewindScope } from '../../../shared/log/events.ts';
import type { ChangeSummary } from '../../../shared/rewind.ts';
import { countOf } from '../../../shared/text.ts';
import { useCall } from '../../bridge/useCall.ts';
import { useSubmit } from '../../bridge/useSubmit.ts';
import { Button } from '../../ui/Button.tsx';
import { closeDialog, currentDialog } from '../../ui/dialogs/dialog-store.ts';
import { DialogFoot } from '../../ui/dialogs/Dialog.tsx';
import { ListDialog } from '../../ui/dialogs/ListDialog.tsx';
import { Checkbox, SegmentedControl, type Choice } from '../../ui/Field.tsx';
import { ago } from '../../ui/format.logic.ts';
import { Kbd, LineCounts, Spinner } from '../../ui/Marks.tsx';
import { toast } from '../../ui/toasts/toast-store.ts';
import { useNow } from '../../ui/useNow.ts';
import { WithMentions } from '../context/index.ts';
import { useThreadView } from '../thread-view/index.ts';
import { keyOf, type RewindChoices, type RewindOption } from './choices.ts';
import { rewind } from './rewind-actions.ts';
import styles from './Rewind.module.css';
import { RewindPreview, toggleDoubtful } from './RewindPreview.tsx';
import { useRewindForm } from './useRewindForm.ts';

/** Summaries are asked for by the block: the one with the selection, and its neighbours. */
const BLOCK_ROWS = 16;
const SCOPES: Choice<RewindScope>[] = [
  { value: 'both', label: 'Files and chat' },
  { value: 'files', label: 'Files only' },
  { value: 'chat', label: 'Chat only' },
];

const turnOf = ({ target }: RewindOption) =>
  'turn' in target && target.step === undefined ? target.turn : undefined;

function useSummaries(
  { thread: { id }, options, chatOnly }: RewindChoices,
  selected: number,
): Map<number, ChangeSummary> {
  const first = Math.max(0, Math.floor(selected / BLOCK_ROWS) - 1) * BLOCK_ROWS;
  const turns = options.slice(first, first + 3 * BLOCK_ROWS).flatMap((option) => turnOf(option) ?? []);
  const wanted = chatOnly === null && turns.length > 0;
  const { value = [], pending } = useCall('rewind.summaries', wanted ? { id, turns } : null);
  return new Map(pending ? [] : value.map((summary, index) => [turns[index] ?? 0, summary]));
}

// There may be thousands, and the dialog is drawn anew with each key.
const TurnRow = memo(function TurnRow({
  option,
  summary,
}: {
  option: RewindOption;
  summary: ChangeSummary | undefined;
}) {
  const now = useNow();
  return (
    <div className={styles.turn}>
      <span className={styles.number}>
        {option.branch ? <GitBranch role="img" aria-label="Branch" /> : turnOf(option)}
      </span>{' '}
      <span className={styles.prompt} dir={option.label.startsWith('!') ? 'ltr' : directionOf(option.label)}>
        <WithMentions text={option.label} plain />
      </span>{' '}
      <span className={styles.facts}>
        <span>{option.created_at && ago(option.created_at, now)}</span>{' '}
        {option.branch && <span>from turn {option.branch.from_turn}</span>}
        {summary?.files === 0 && <span>no changes</span>}
        {!!summary?.files && (
          <span>
            {countOf(summary.files, 'file')} · <LineCounts {...summary} />
          </span>
        )}
      </span>
    </div>
  );
});

export function RewindDialog({
  choices,
  onErase,
}: {
  choices: RewindChoices;
  onErase: (branch: string) => void;
}) {
  const { thread, title, verb, options, chatOnly } = choices;
  const { id, revision } = thread;
  const view = useThreadView();
  const [index, setIndex] = useState(
    Math.max(
      0,
      options.findIndex(({ target }) => choices.initial && keyOf(target) === keyOf(choices.initial)),
    ),
  );
  const selected = options[index] ?? options[0];
  const { branch } = selected;
  const form = useRewindForm(id, selected.target, chatOnly !== null && !branch);
  const summaries = useSummaries(choices, index);
  const { busy, error, submit } = useSubmit();
  const scopes = SCOPES.filter(({ value }) => form.scopes.some((scope) => scope === value));

  // A press that comes before the preview has shown does nothing.
  function run(): void {
    const { request } = form;
    if (!request || busy) return;
    // The user may open another dialog while the rewind runs.
    const self = currentDialog();
    const close = () => currentDialog() === self && closeDialog();
    submit(() =>
      rewind(view, choices, { ...request, revision }, close).catch((failure: unknown) => {
        if (currentDialog() !== self) toast({ text: messageOf(failure) });
        form.refresh();
        throw failure;
      }),
    );
  }
  function onKey(key: string): void {
    if (key.toLowerCase() === 'e' && form.scope !== 'chat') form.setExact(!form.exact);
    if (key.toLowerCase() === 't' && form.scope !== 'chat') toggleDoubtful(form);
    const step = Number(key === 'ArrowRight') - Number(key === 'ArrowLeft');
    const next =
      step === 0 ? undefined : scopes[scopes.findIndex(({ value }) => value === form.scope) + step];
    if (next) form.setScope(next.value);
  }

  const preview = <RewindPreview option={selected} form={form} choices={choices} failure={error} />;
  const foot = (
    <DialogFoot>
      <SegmentedControl label="What to rewind" choices={scopes} value={form.scope} onChange={form.setScope} />
      <span className={styles.exact}>
        {form.scope !== 'chat' && (
          <Checkbox checked={form.exact} onChange={form.setExact} title="Also take back what others changed">
            Exact <Kbd>E</Kbd>
          </Checkbox>
        )}
      </span>
      {branch && (
        <Button variant="quiet" onClick={() => onErase(branch.id)}>
          Erase…
        </Button>
      )}
      <Button onClick={closeDialog}>Cancel</Button>
      <Button variant="primary" disabled={!form.request} onClick={run}>
        {busy && <Spinner />} {branch ? 'Switch' : verb}
      </Button>
    </DialogFoot>
  );
  return (
    <ListDialog
      title={title}
      items={options}
      keyOf={({ target }) => keyOf(target)}
      initialKey={keyOf(selected.target)}
      hideList={turnOf(selected) === undefined && !branch}
      row={(option) => <TurnRow option={option} summary={summaries.get(turnOf(option) ?? 0)} />}
      preview={() => preview}
      foot={() => foot}
      onSelect={(option) => setIndex(options.indexOf(option))}
      onKey={onKey}
      onPick={run}
    />
  );
}
