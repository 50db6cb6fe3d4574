import { countOf } from '../../../shared/text.ts';
import { call } from '../../bridge/client.ts';
import { toast } from '../../ui/toasts/toast-store.ts';
import { sendText, type ThreadView } from '../thread-view/index.ts';

export async function applyWorktree(id: string, choice: { again: boolean; digest: string }): Promise<void> {
  const { applied, conflicts, seq } = await call('worktree.apply', { id, ...choice });
  if (conflicts.length > 0)
    throw new Error('The project has changed since the preview, so nothing was written.');
  if (seq === null) return;
  const undo = () => call('review.undo', { id, seq }).then(({ summary }) => toast({ text: `${summary}.` }));
  toast({
    text: `Applied ${countOf(applied.length, 'file')} to the project.`,
    action: { label: 'Undo', run: undo },
    thread: id,
  });
}

export async function undoApply(id: string): Promise<void> {
  const { applied, conflicts } = await call('worktree.undoApply', { id });
  if (conflicts.length > 0)
    toast({
      text: 'Nothing was undone, as the applied lines have changed since.',
      details: conflicts,
      thread: id,
      failed: true,
    });
  else
    toast({
      text: `Took ${countOf(applied.length, 'file')} back out of the project. The worktree keeps its changes.`,
      thread: id,
    });
}

/** If that leaves conflicts, the agent is asked to resolve them. */
export async function bringProjectIn(view: ThreadView, id: string): Promise<void> {
  const { brought, request } = await call('worktree.bringIn', { id });
  if (request === null) {
    if (brought.length === 0) toast({ text: 'The worktree has the project’s changes already.', thread: id });
  } else if (view.thread.state.id === id) await sendText(view, request);
  else
    toast({
      text: 'The project’s changes were brought in with conflicts. Open that thread’s Apply to go on.',
    });
}

export async function removeWorktree(id: string): Promise<void> {
  await call('worktree.remove', { id });
  toast({ text: 'Removed the worktree. Its work is kept, and the next message brings it back.', thread: id });
}
