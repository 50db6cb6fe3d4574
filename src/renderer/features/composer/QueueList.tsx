import { Clock, MessageSquareDashed, Pencil, X, type LucideIcon } from 'lucide-react';
import { directionOf } from '../../../shared/direction.ts';
import type { Prompt } from '../../../shared/prompt.ts';
import { IconButton } from '../../ui/Button.tsx';
import { firstLine } from '../../ui/format.logic.ts';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import {
  editQueued,
  isCommand,
  queuedPrompt,
  unqueue,
  useCurrentDraft,
  useDraft,
  useThread,
  useThreadView,
} from '../thread-view/index.ts';
import styles from './Composer.module.css';

interface RowProps {
  state: 'Queued' | 'Unsent';
  icon: LucideIcon;
  prompt: Prompt;
  onEdit: () => Promise<unknown>;
  onRemove: () => Promise<unknown>;
}

function PromptRow({ state, icon: Icon, prompt: { text, attachments }, onEdit, onRemove }: RowProps) {
  const { drafts } = useThreadView();
  const line = firstLine(text.trim()) || attachments.map(({ name }) => name).join(', ');
  const what = `${state.toLowerCase()} message`;
  return (
    <li tabIndex={-1} data-once>
      <Icon />
      {state} <span dir={isCommand(text) ? 'ltr' : directionOf(line)}>{line}</span>
      <IconButton
        label={`Edit ${what}`}
        icon={Pencil}
        onClick={() => toastOnError(onEdit().then(() => drafts.focusComposer()))}
      />
      <IconButton
        label={`Remove ${what}`}
        icon={X}
        onClick={({ detail }) => {
          toastOnError(onRemove());
          // By keyboard the focus stays in the list, where a second Enter sends nothing.
          if (detail > 0) drafts.focusComposer();
        }}
      />
    </li>
  );
}

export function QueueList() {
  const view = useThreadView();
  const id = useThread(({ thread }) => thread?.id);
  const queue = useThread((state) => state.queue);
  if (id === undefined || queue.length === 0) return null;
  return (
    <ul className={styles.queue} aria-label="Queued messages">
      {queue.map((queued) => (
        <PromptRow
          key={queued.id}
          state="Queued"
          icon={Clock}
          prompt={queuedPrompt(queued)}
          onEdit={() => editQueued(view, id, queued)}
          onRemove={() => unqueue(id, queued)}
        />
      ))}
    </ul>
  );
}

/** The prompts that came back while the composer was in use, or that made way for one. */
export function UnsentList() {
  const current = useCurrentDraft();
  const unsent = useDraft(({ draft }) => draft.unsent);
  if (!unsent?.length) return null;
  return (
    <ul className={styles.queue} aria-label="Unsent messages">
      {unsent.map((prompt) => (
        <PromptRow
          key={JSON.stringify(prompt)}
          state="Unsent"
          icon={MessageSquareDashed}
          prompt={prompt}
          onEdit={() => current.takeUp(prompt)}
          onRemove={() => current.edit({ unsent: unsent.filter((other) => other !== prompt) })}
        />
      ))}
    </ul>
  );
}
