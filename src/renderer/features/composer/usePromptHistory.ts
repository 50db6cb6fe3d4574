import { useRef, type KeyboardEvent } from 'react';
import { call } from '../../bridge/client.ts';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { editDraft, useDraft } from './draft-store.ts';
import { asTyped } from './draft.logic.ts';

/** ↑ in an empty composer walks back through earlier prompts, until the one shown is edited. */
export function usePromptHistory() {
  const walk = useRef({ prompts: [''], index: 0 });

  const step = (by: number) => {
    const { prompts, index } = walk.current;
    const text = prompts[index + by];
    if (text === undefined) return;
    walk.current.index += by;
    void editDraft({ text });
  };

  const begin = async () => {
    const { keeper } = useDraft.getState();
    const earlier = await call('threads.prompts', { id: keeper?.id ?? null });
    if (useDraft.getState().keeper !== keeper || keeper?.draft.text !== '') return;
    walk.current = { prompts: [...new Set(['', ...earlier.map(asTyped)])], index: 0 };
    step(1);
  };

  return (event: KeyboardEvent<HTMLTextAreaElement>) => {
    const up = event.key === 'ArrowUp';
    if ((!up && event.key !== 'ArrowDown') || event.shiftKey || event.altKey || event.metaKey) return;
    const { value, selectionStart } = event.currentTarget;
    if (value === '') {
      if (up) toastOnError(begin());
      return;
    }
    const linesBeyond = (up ? value.slice(0, selectionStart) : value.slice(selectionStart)).includes('\n');
    if (linesBeyond || value !== walk.current.prompts[walk.current.index]) return;
    event.preventDefault();
    step(up ? 1 : -1);
  };
}
