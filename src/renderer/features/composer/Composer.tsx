import { ArrowUp, Paperclip, Square } from 'lucide-react';
import { useLayoutEffect, useRef, type KeyboardEvent } from 'react';
import { DraftAttachments } from '../attachments/DraftAttachments.tsx';
import { onPaste } from '../attachments/paste.ts';
import { useMentions } from '../attachments/useMentions.tsx';
import { CommandButton } from '../commands/CommandButton.tsx';
import { useThread } from '../thread/thread-store.ts';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { IconButton } from '../../ui/Button.tsx';
import styles from './Composer.module.css';
import { editDraft, focusComposer, useDraft } from './draft-store.ts';
import { isCommand, isSendable } from './draft.logic.ts';
import { OptionBar } from './OptionBar.tsx';
import { send } from './send.ts';
import { usePromptHistory } from './usePromptHistory.ts';

export function Composer() {
  const field = useRef<HTMLTextAreaElement>(null);
  const draft = useDraft((state) => state.draft);
  const focusRequests = useDraft((state) => state.focusRequests);
  const running = useThread(({ live }) => live !== null);
  const browseHistory = usePromptHistory();
  const mentions = useMentions(field);
  const sendable = isSendable(draft);

  useLayoutEffect(() => field.current?.focus(), [focusRequests]);

  const onKeyDown = (event: KeyboardEvent<HTMLTextAreaElement>) => {
    browseHistory(event);
    if (mentions.handleKey(event)) return;
    if (/^(Arrow|Home|End|Enter)/.test(event.key)) mentions.close();
    if (event.key !== 'Enter' || event.shiftKey) return;
    event.preventDefault();
    toastOnError(send());
  };

  return (
    <div>
      <div className={styles.box} data-command={isCommand(draft.text)}>
        {mentions.list}
        <DraftAttachments />
        <textarea
          ref={field}
          aria-label="Message"
          placeholder={
            running ? 'Add a message for the next step' : 'Ask anything, or start with ! to run a command'
          }
          spellCheck={false}
          value={draft.text}
          onChange={({ target }) => {
            void editDraft({ text: target.value });
            mentions.onChange(target);
          }}
          onPaste={onPaste}
          onBlur={mentions.close}
          onClick={mentions.close}
          {...mentions.fieldProps}
          onKeyDown={onKeyDown}
        />
        <div className={styles.send}>
          <CommandButton id="attach.choose" icon={Paperclip} />
          {running && <CommandButton id="turn.stop" icon={Square} variant="plain" />}
          {(sendable || !running) && (
            <IconButton
              label={running ? 'Queue message' : 'Send'}
              icon={ArrowUp}
              variant="primary"
              disabled={!sendable}
              onClick={() => {
                toastOnError(send());
                focusComposer();
              }}
            />
          )}
        </div>
      </div>
      <OptionBar />
    </div>
  );
}
