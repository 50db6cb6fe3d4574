import { useState } from 'react';
import { closeDialog } from '../../ui/dialogs/dialog-store.ts';
import { ListDialog, ListRow } from '../../ui/dialogs/ListDialog.tsx';
import { matches } from '../../ui/format.logic.ts';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { turnsOf, useThread, useThreadView, useTimeline } from '../thread-view/index.ts';

export function TurnChooser() {
  const { timeline } = useThreadView();
  const [query, setQuery] = useState('');
  const count = useThread(({ thread }) => thread?.turn_count ?? 0);
  const nearby = turnsOf(useTimeline(({ range }) => range.entries));
  const typed = Number(query);
  const exists = Number.isInteger(typed) && typed >= 1 && typed <= count;
  return (
    <ListDialog
      title="Go to turn"
      search={{ query, placeholder: `Type a turn’s number, up to ${count}`, onChange: setQuery }}
      items={
        exists
          ? [nearby.find(({ turn }) => turn === typed) ?? { turn: typed, prompt: '' }]
          : nearby.filter(({ prompt }) => matches(prompt, query))
      }
      keyOf={({ turn }) => String(turn)}
      row={({ turn, prompt }) => <ListRow label={`Turn ${turn}`} detail={prompt} />}
      empty="There is no such turn."
      onPick={({ turn }) => {
        closeDialog();
        toastOnError(timeline.jumpTo({ turn }));
      }}
    />
  );
}
