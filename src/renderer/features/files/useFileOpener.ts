import { useEffect, useState } from 'react';
import { call } from '../../bridge/client.ts';
import { coalesce } from '../../bridge/coalesce.ts';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { useThreadView } from '../thread-view/index.ts';
import { parseLocation } from './locations.logic.ts';

const PATHS_AT_A_TIME = 100;

const questions = new Set<{ id: string; path: string; answer: (found: string | null) => void }>();

/** A page of replies names many paths, and they are asked about together. */
const ask = coalesce(async () => {
  for (const { id } of questions) {
    const batch = [...questions].filter((question) => question.id === id).slice(0, PATHS_AT_A_TIME);
    for (const question of batch) questions.delete(question);
    const found = await call('files.find', { id, paths: batch.map(({ path }) => path) });
    batch.forEach(({ answer }, index) => answer(found[index] ?? null));
  }
});

/** If the text names a file of the open thread, gives the function that opens it in the editor. */
export function useFileOpener(text: string): ((line?: number) => void) | undefined {
  const { thread } = useThreadView();
  const [found, setFound] = useState<{ id: string; text: string; path: string }>();

  useEffect(() => {
    const [id, location] = [thread.state.thread?.id, parseLocation(text)];
    if (id === undefined || !location) return undefined;
    const question = {
      id,
      path: location.path,
      answer: (path: string | null) => path && setFound({ id, text, path }),
    };
    questions.add(question);
    // A path that cannot be looked up stays plain text, so a failure is only logged.
    ask().catch(console.error);
    return () => void questions.delete(question);
  }, [thread, text]);

  if (found?.text !== text) return undefined;
  const { id, path } = found;
  return (line) =>
    toastOnError(call('files.open', { id, ...parseLocation(text), ...(line && { line }), path }));
}
