import type { CommandId } from '../../../shared/commands.ts';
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
  if (!outcome.ok) toast({ text: outcome.failure.message, failed: true });
  else if (outcome.value === null) await send(view);
  else await carryOut(view, commands, outcome.value);
}

async function carryOut(view: ThreadView, commands: Commands, action: CommandId): Promise<void> {
  const draft = view.drafts.current;
  const { name, argument = '' } = parseSlash(draft.state.draft.text) ?? {};
  if (argument === '') void draft.edit({ text: '' });
  if (!commands.isOffered(action)) toast({ text: `/${name} cannot be used here.` });
  else if (argument === '' || draft.id === null) commands.run(action);
  else {
    const { id } = draft;
    if (action === 'thread.rename')
      await usingDraft(view, () => call('threads.rename', { id, title: argument }));
    else if (checkIdle(view, 'summarise')) await usingDraft(view, () => summarise(view, id, argument));
  }
}

/** What was typed comes back if the work fails. */
async function usingDraft({ drafts: { current: draft } }: ThreadView, work: () => Promise<void>) {
  const { text } = draft.state.draft;
  void draft.edit({ text: '' });
  const outcome = await toOutcome(work);
  if (outcome.ok) return;
  toast({ text: outcome.failure.message, failed: true });
  if (draft.state.draft.text === '') void draft.edit({ text });
}

export function openSlashMenu({ drafts }: ThreadView): void {
  const { text } = drafts.current.state.draft;
  if (text === '') void drafts.current.edit({ text: '/' });
  else toast({ text: 'Type / at the start of an empty message.' });
  drafts.focusComposer();
}
