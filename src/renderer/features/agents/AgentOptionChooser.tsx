import { Check } from 'lucide-react';
import { useState } from 'react';
import { useCall } from '../../bridge/useCall.ts';
import { closeDialog } from '../../ui/dialogs/dialog-store.ts';
import { ListDialog, ListRow } from '../../ui/dialogs/ListDialog.tsx';
import { useCurrentDraft, useTurnOptions } from '../thread-view/index.ts';
import { useAgent } from './agent-store.ts';
import { isMainOption, shownOptions, withChoice, type MainOption } from './options.logic.ts';

const NOUNS = { model: 'models', effort: 'effort levels', mode: 'modes', others: 'options' };
/** A longer list can be searched. */
const SHORT_LIST = 12;

export function AgentOptionChooser({ which }: { which: MainOption | 'others' }) {
  const draft = useCurrentDraft();
  const turn = useTurnOptions();
  const agent = useAgent(turn.agent);
  const [query, setQuery] = useState('');
  const { label = turn.agent, detail } = agent ?? {};
  // Only the agent knows its options and where they start, so one that has begun no conversation is asked.
  const known =
    detail && (detail.options.length === 0 || detail.options.some(({ initial }) => initial !== null));
  const { error } = useCall('agents.check', known ? null : { id: turn.agent, project: turn.project });
  const rows = (agent ? shownOptions(agent, turn) : [])
    .filter(({ key }) => (isMainOption(key) ? key : 'others') === which)
    .flatMap(({ key, name, choices, current }) =>
      choices.map((choice) => ({
        ...choice,
        key,
        id: `${key} ${choice.value}`,
        label: which === 'others' ? `${name}: ${choice.label}` : choice.label,
        isCurrent: choice.value === current,
      })),
    );
  const noun = NOUNS[which];
  const none = detail?.needs_sign_in
    ? `Sign in to ${label} to see its ${noun}.`
    : `${label} has no ${query ? 'such ' : ''}${noun}.`;
  return (
    <ListDialog
      // The list takes the focus when its dialog opens, which it cannot while it is empty.
      key={rows.length}
      title={`${label} ${noun}`}
      search={
        rows.length > SHORT_LIST ? { query, placeholder: `Find in ${noun}`, onChange: setQuery } : undefined
      }
      items={rows.filter((row) => `${row.label} ${row.value}`.toLowerCase().includes(query.toLowerCase()))}
      keyOf={({ id }) => id}
      initialKey={rows.find(({ isCurrent }) => isCurrent)?.id}
      // What follows an error's first line is the program's output, which Settings → Agents shows.
      empty={error?.split('\n')[0] ?? (detail ? none : `Asking ${label} for its ${noun}…`)}
      row={(row) => (
        <ListRow label={row.label} detail={row.detail}>
          {row.isCurrent && <Check />}
        </ListRow>
      )}
      onPick={({ key, value }) => {
        closeDialog();
        draft.setOptions(withChoice(turn, key, value));
      }}
    />
  );
}
