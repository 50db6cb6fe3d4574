import type { FileAttachment } from '../../../shared/log/content.ts';
import { call } from '../../bridge/client.ts';
import { toast } from '../../ui/toasts/toast-store.ts';
import type { ThreadView } from '../thread-view/index.ts';

export async function saveFile({ hash, name }: FileAttachment): Promise<void> {
  const path = await call('attachments.save', { hash, name });
  if (path !== null) toast({ text: `Saved to ${path}` });
}

export async function dropFromContext(view: ThreadView, { hash, name }: FileAttachment): Promise<void> {
  const id = view.thread.state.thread?.id;
  if (id === undefined) return;
  await call('attachments.drop', { id, hash, name });
  toast({ text: `${name} stays in the thread, and is no longer sent to the model.` });
}
