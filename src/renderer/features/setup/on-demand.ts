// None of this is needed to draw the window.
import { onDemand } from '../../ui/on-demand.tsx';
import type { Commands } from '../commands/index.ts';
import { send, type ThreadView } from '../thread-view/index.ts';

export const SlashMenu = onDemand(async () => (await import('./SlashMenu.tsx')).SlashMenu);
export const SentRow = onDemand(async () => (await import('./SentRow.tsx')).SentRow);

export const openSlashMenu = async (view: ThreadView) =>
  (await import('./slash-actions.ts')).openSlashMenu(view);

/** Sends the draft, or carries it out if it is one of Clew's own commands. */
export const submit = async (view: ThreadView, commands: Commands) =>
  view.drafts.current.state.draft.text.startsWith('/')
    ? (await import('./slash-actions.ts')).submitSlash(view, commands)
    : send(view);
