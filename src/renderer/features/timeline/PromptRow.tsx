import { GitFork, Pencil, RotateCcw, ShieldOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { directionOf } from '../../../shared/direction.ts';
import type { Checkpoint } from '../../../shared/log/events.ts';
import type { UserMessage } from '../../../shared/log/messages.ts';
import type { Switcher } from '../../../shared/rewind.ts';
import { countOf } from '../../../shared/text.ts';
import { Button, IconButton } from '../../ui/Button.tsx';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { Fold } from '../../ui/Fold.tsx';
import { timeLabel } from '../../ui/format.logic.ts';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { useExpanded } from '../../ui/useExpanded.ts';
import { useNow } from '../../ui/useNow.ts';
import { Attachments } from '../attachments/index.ts';
import { WithMentions } from '../context/index.ts';
import { inPart, searchable } from '../find/index.ts';
import { BranchSwitcher } from '../rewind/index.ts';
import { useCurrentMatch, useThread, useThreadView } from '../thread-view/index.ts';
import { forkThread } from '../thread/index.ts';
import { splitAtFences } from './fences.logic.ts';
import styles from './Messages.module.css';
import { useRowActions } from './row-actions.ts';

const FOLDED_PROMPT = /^(?:[^\n]{0,600}\n){0,11}[^\n]{0,600}/u;

interface ActionsProps {
  id: string;
  message: { seq: number; text: string };
  /** Actions of its own kind of message. */
  children?: ReactNode;
  /** One that changes nothing, which a thread that is read-only has too. */
  first?: ReactNode;
}

export function MessageActions({ id, message, children, first }: ActionsProps) {
  const view = useThreadView();
  const writable = useThread(({ thread }) => !thread?.read_only);
  return (
    <span className={styles.actions}>
      {first}
      <CopyButton label="Copy message" text={message.text} />
      {writable && children}
      {writable && (
        <IconButton
          label="Fork from here"
          icon={GitFork}
          onClick={() => toastOnError(forkThread(view, id, message.seq))}
        />
      )}
    </span>
  );
}

function CheckpointButton({ onRewind }: { onRewind: () => void }) {
  return (
    <>
      ·
      <button
        type="button"
        className={styles.checkpoint}
        title="Rewind to before this turn"
        onClick={onRewind}
      >
        <RotateCcw /> checkpoint
      </button>
    </>
  );
}

function Unprotected({ commit, error, partial }: Checkpoint) {
  if (commit !== null && !partial) return null;
  return (
    <span className={styles.unprotected}>
      · <ShieldOff />{' '}
      {partial ? `commands are unprotected: ${partial}` : `unprotected${error ? `: ${error}` : ''}`}
    </span>
  );
}

const PromptText = ({ text }: { text: string }) =>
  splitAtFences(text).map((part, index) => {
    const Part = part.isCode ? 'code' : 'span';
    return (
      <Part key={index}>
        <WithMentions text={part.text} />
      </Part>
    );
  });

interface Props {
  id: string;
  message: UserMessage & { turn: number };
  checkpoint: Checkpoint | undefined;
  rewindable: boolean;
  switchers: Switcher[] | undefined;
}

export function PromptRow({ id, message, checkpoint, rewindable, switchers }: Props) {
  const { rewindTo, edit, switchBranch } = useRowActions();
  const match = inPart(useCurrentMatch(message.seq), 'text');
  const [whole, setWhole] = useExpanded('prompt', match);
  const now = useNow();
  const { text, turn } = message;
  const start = FOLDED_PROMPT.exec(text)?.[0] ?? text;
  const shown = whole || start === text ? text : `${start}…`;
  const skipped = (rewindable && checkpoint?.skipped) || [];
  const rewind = () => rewindTo(turn);
  return (
    <article className={styles.prompt} aria-label={`Turn ${turn}`}>
      <div className={styles.bubble} data-command={message.agent === 'shell'}>
        <p dir={message.agent === 'shell' ? 'ltr' : directionOf(shown)} {...searchable(match)}>
          {match || message.agent === 'shell' ? shown : <PromptText text={shown} />}
        </p>
        {start !== text && (
          <Button variant="quiet" aria-expanded={whole} onClick={() => setWhole(!whole)}>
            {whole ? 'Show less' : 'Show all'}
          </Button>
        )}
        <Attachments items={message.attachments} />
      </div>
      <div className={styles.meta}>
        <span>
          Turn {turn} · <time dateTime={message.at}>{timeLabel(message.at, now)}</time>
        </span>
        {rewindable && <CheckpointButton onRewind={rewind} />}
        {checkpoint && <Unprotected {...checkpoint} />}
        {switchers?.map((switcher, index) => (
          <BranchSwitcher key={index} {...switcher} onSwitch={(branch) => switchBranch(branch, turn)} />
        ))}
        <MessageActions id={id} message={message}>
          <IconButton
            label="Edit and resend"
            icon={Pencil}
            onClick={({ detail }) => detail < 2 && edit(turn)}
          />
        </MessageActions>
      </div>
      {skipped.length > 0 && (
        <Fold icon={<ShieldOff />} label={`${countOf(skipped.length, 'file')} left out of the checkpoint`}>
          {skipped.map(({ path, reason }) => (
            <p key={path} className={styles.aside}>
              <code>{path}</code>: {reason}
            </p>
          ))}
        </Fold>
      )}
    </article>
  );
}
