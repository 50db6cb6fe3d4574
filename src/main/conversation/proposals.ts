// What agents have proposed and is waiting for the owner: acting on it, and forgetting it with its thread.
import type { Origin } from '../../shared/memory.ts';
import type { Thread } from '../../shared/thread.ts';
import { noSuchSuggestion } from '../store/suggestions/suggestion-store.ts';
import { toTitle } from '../store/threads/summary.ts';
import type { NewThread } from '../store/threads/thread-store.ts';
import type { Stores } from './stores.ts';

/** Opens a thread with the suggestion as its draft, unsent. `create` applies any limit that the caller is under. */
export async function acceptSuggestion(
  stores: Stores<'threads' | 'drafts' | 'suggestions'>,
  owner: string,
  id: string,
  create = (thread: NewThread) => stores.threads.create(thread),
): Promise<{ thread: Thread; prompt: string }> {
  const { threads, suggestions, drafts } = stores;
  const suggestion = suggestions.read(owner).waiting.find((candidate) => candidate.id === id);
  if (!suggestion) throw noSuchSuggestion();
  const project = await threads.read(suggestion.thread_id, ({ thread }) => thread.project).catch(() => null);

  await using writer = await threads.write(await create({ user_id: owner, agent: 'assistant' }));
  await writer.append({ type: 'title', title: toTitle(suggestion.title) });
  await writer.append({ type: 'relink', project });
  // With a leading "!" the composer would take an agent's words for a command.
  const text = suggestion.title.replace(/^!/, ' !');
  await drafts.saveDraft(writer.reader.id, { text, attachments: [], options: {} });
  await suggestions.decide(owner, id, 'accepted').catch(async (error: unknown) => {
    // It was decided from elsewhere meanwhile.
    await Promise.all([drafts.remove(writer.reader.id), threads.remove(writer)]);
    throw error;
  });
  return { thread: writer.reader.thread, prompt: suggestion.title };
}

/** Removes what was proposed in the thread's messages that `keep` rejects. Accepted memory stays. */
export async function forgetProposals(
  { memory, suggestions }: Stores<'memory' | 'suggestions'>,
  { id, user_id }: Thread,
  keep: (seq: number) => boolean,
): Promise<void> {
  const goes = ({ thread_id, seq }: Origin) => thread_id === id && !keep(seq);
  await Promise.all([
    memory.removeProposals(goes, { owner: user_id }),
    suggestions.removeWaiting(user_id, goes),
  ]);
}
