import { toOutcome } from '../../../shared/errors.ts';
import { parseSlash } from '../../../shared/slash.ts';
import { call } from '../../bridge/client.ts';
import { toast } from '../../ui/toasts/toast-store.ts';
import type { Commands } from '../commands/index.ts';
import { summarise } from '../context/index.ts';
import { checkIdle } from '../thread/index.ts';
import { send, turnOptions, type ThreadView } from '../thread-view/index.ts';

export async function submitSlash(view: ThreadView, commands: Commands): Promise<void> {
  const draft = view.drafts.current;
  const { text } = draft.state.draft;
  const { agent, project } = turnOptions(view);
  const outcome = await toOutcome(() => call('setup.action', { id: draft.id, agent, project, text }));
  // A second press, or more typing, came meanwhile.
  if (view.drafts.current !== draft || draft.state.draft.text !== text) return;
  if (!outcome.ok) return toast({ text: outcome.failure.message, failed: true });
  if (outcome.value === null) return send(view);
  const action = outcome.value;
  const { name, argument = '' } = parseSlash(text) ?? {};
  if (argument === '') void draft.edit({ text: '' });
  if (!commands.isOffered(action)) return toast({ text: `/${name} cannot be used here.` });
  if (argument === '' || draft.id === null) return commands.run(action);
  if (action === 'context.summarise' && !checkIdle(view, 'summarise')) return;

  const { id } = draft;
  void draft.edit({ text: '' });
  const done = await toOutcome(() =>
    action === 'thread.rename'
      ? call('threads.rename', { id, title: argument })
      : summarise(view, id, argument),
  );
  if (done.ok) return;
  toast({ text: done.failure.message, failed: true });
  if (draft.state.draft.text === '') void draft.edit({ text });
}

export function openSlashMenu({ drafts }: ThreadView): void {
  const { text } = drafts.current.state.draft;
  if (text === '') void drafts.current.edit({ text: '/' });
  else toast({ text: 'Type / at the start of an empty message.' });
  drafts.focusComposer();
}
