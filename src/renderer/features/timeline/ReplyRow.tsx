import { Brain, RefreshCw, Shuffle } from 'lucide-react';
import type { ReactNode } from 'react';
import { joinReply } from '../../../shared/continued-reply.ts';
import type { AssistantMessage } from '../../../shared/log/messages.ts';
import { IconButton } from '../../ui/Button.tsx';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { Fold } from '../../ui/Fold.tsx';
import { Tag } from '../../ui/Marks.tsx';
import { inPart, searchable } from '../find/index.ts';
import { Markdown, SourceButton, useSource } from '../markdown/index.ts';
import { modelName } from '../models/index.ts';
import { useCurrentMatch, useThread } from '../thread-view/index.ts';
import styles from './Messages.module.css';
import { StoredOutput } from './Output.tsx';
import { MessageActions } from './PromptRow.tsx';
import { useRowActions } from './row-actions.ts';
import { StatusTag } from './ToolLine.tsx';
import { longTime } from './tools.ts';

type Reply = AssistantMessage & { turn: number };

function ReplyMeta({ id, message, children }: { id: string; message: Reply; children: ReactNode }) {
  const { regenerate } = useRowActions();
  const { command, model, interrupted, turn } = message;
  return (
    <div className={styles.meta}>
      {command?.exit_code ? (
        <Tag tone="danger">Exit {command.exit_code}</Tag>
      ) : (
        command && <StatusTag status={command.status} />
      )}
      {message.program && <Tag tone="accent">Background</Tag>}
      {interrupted && !command && <Tag tone="warning">Interrupted</Tag>}
      <span>{command ? !message.program && longTime(command.duration_ms) : modelName(model ?? '')}</span>
      <MessageActions id={id} message={message} first={!command && message.text && children}>
        {!command && turn > 0 && (
          <>
            <IconButton
              label="Regenerate"
              icon={RefreshCw}
              onClick={({ detail }) => detail < 2 && regenerate(turn, false)}
            />
            <IconButton label="Regenerate with…" icon={Shuffle} onClick={() => regenerate(turn, true)} />
          </>
        )}
      </MessageActions>
    </div>
  );
}

interface Props {
  id: string;
  message: Reply | null;
  start?: string;
}

/** With no message yet it shows the stream, and keeps its elements when the message takes over. */
export function ReplyRow({ id, message, start = '' }: Props) {
  const text = useThread(({ live }) => message?.text ?? joinReply(start, live?.text ?? ''));
  const streamed = useThread(({ live }) => (message ? undefined : live?.reasoning));
  const reasoning =
    streamed ??
    message?.reasoning
      ?.map((part) => part.text)
      .join('\n\n')
      .trim();
  const match = useCurrentMatch(message?.seq);
  const source = useSource();
  const leadsToTools = !!message?.tool_calls?.length && !message.interrupted;
  const isBlank = text.trim() === '';
  if ((!message || leadsToTools) && isBlank && !reasoning) return null;
  return (
    <article className={styles.reply} aria-label="Reply" aria-busy={!message}>
      {reasoning && (
        <Fold
          icon={<Brain />}
          label={message || text ? 'Thought' : 'Thinking'}
          expandFor={inPart(match, 'reasoning')}
        >
          <div className={styles.reasoning} {...searchable(inPart(match, 'reasoning'))}>
            <Markdown text={reasoning} streaming={!message} source={source.shown} />
          </div>
        </Fold>
      )}
      {(!isBlank || message?.command) && (
        <div className={styles.prose} {...(!message?.command && searchable(inPart(match, 'text')))}>
          {leadsToTools && (
            <span className={`${styles.actions} ${styles.floating}`}>
              <SourceButton {...source} />
              <CopyButton label="Copy message" text={text} />
            </span>
          )}
          {message?.command ? (
            <StoredOutput stored={message} match={inPart(match, 'text')} />
          ) : (
            <Markdown text={text} streaming={!message} source={source.shown} />
          )}
        </div>
      )}
      {message && !leadsToTools && (
        <ReplyMeta id={id} message={message}>
          <SourceButton {...source} />
        </ReplyMeta>
      )}
    </article>
  );
}
