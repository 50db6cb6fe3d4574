import { useRef, type KeyboardEvent } from 'react';
import { call } from '../../bridge/client.ts';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { asTyped, useThreadView } from '../thread-view/index.ts';

/** ↑ in an empty composer walks back through earlier prompts, until the one shown is edited. */
export function usePromptHistory() {
  const { drafts } = useThreadView();
  const history = useRef({ prompts: [''], index: 0 });

  const step = (by: number) => {
    const { prompts, index } = history.current;
    const text = prompts[index + by];
    if (text === undefined) return;
    history.current.index += by;
    void drafts.current.edit({ text });
  };

  const begin = async () => {
    const draft = drafts.current;
    const earlier = await call('threads.prompts', { id: draft.id });
    if (drafts.current !== draft || draft.state.draft.text !== '') return;
    history.current = { prompts: [...new Set(['', ...earlier.map(asTyped)])], index: 0 };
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
    if (linesBeyond || value !== history.current.prompts[history.current.index]) return;
    event.preventDefault();
    step(up ? 1 : -1);
  };
}
