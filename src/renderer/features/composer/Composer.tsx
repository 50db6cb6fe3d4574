import { ArrowUp, Paperclip, PictureInPicture2, Square } from 'lucide-react';
import { useLayoutEffect, useRef, type ComponentProps, type KeyboardEvent } from 'react';
import { directionOf } from '../../../shared/direction.ts';
import { IconButton } from '../../ui/Button.tsx';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { attachPasted, DraftAttachments, useMentions } from '../attachments/index.ts';
import { CommandButton, useCommands } from '../commands/index.ts';
import { DraftMentions } from '../context/index.ts';
import { SlashMenu, submit, type KeyHandler } from '../setup/index.ts';
import {
  isCommand,
  isSendable,
  isWorking,
  isWorkingElsewhere,
  useDraft,
  useDrafts,
  useThread,
  useThreadView,
  type ThreadState,
} from '../thread-view/index.ts';
import styles from './Composer.module.css';
import { OptionBar } from './OptionBar.tsx';
import { usePromptHistory } from './usePromptHistory.ts';

function placeholderOf(state: ThreadState): string {
  if (isWorkingElsewhere(state)) return 'Write now, and send when this turn has ended';
  return isWorking(state) ? 'Add a message for the next step' : 'Ask anything, or ! to run a command';
}

export function Composer(props: ComponentProps<typeof OptionBar>) {
  const view = useThreadView();
  const field = useRef<HTMLTextAreaElement>(null);
  const draft = useDraft((state) => state.draft);
  const focusRequests = useDrafts((state) => state.focusRequests);
  const running = useThread(isWorking);
  const placeholder = useThread(placeholderOf);
  const browseHistory = usePromptHistory();
  const mentions = useMentions(field);
  const commands = useCommands();
  const send = () => toastOnError(submit(view, commands));
  const slashKeys = useRef<KeyHandler>(null);
  const sendable = isSendable(draft);

  useLayoutEffect(() => field.current?.focus(), [focusRequests]);

  /** Unless the draft is so long that it has pages of its own. */
  const pageConversation = (event: KeyboardEvent<HTMLTextAreaElement>) => {
    const { key, ctrlKey, metaKey, shiftKey, currentTarget } = event;
    if (!key.startsWith('Page') || ctrlKey || metaKey || shiftKey) return;
    if (currentTarget.scrollHeight > currentTarget.clientHeight + 1) return;
    event.preventDefault();
    view.timeline.scrollByPage(key === 'PageUp' ? -1 : 1);
  };

  const onKeyDown = (event: KeyboardEvent<HTMLTextAreaElement>) => {
    browseHistory(event);
    if (event.defaultPrevented || slashKeys.current?.(event) || mentions.handleKey(event)) return;
    pageConversation(event);
    if (/^(Arrow|Home|End|Enter)/.test(event.key)) mentions.close();
    if (event.key !== 'Enter' || event.shiftKey) return;
    event.preventDefault();
    // A held Enter would send a refused message again and again.
    if (!event.repeat) send();
  };

  return (
    <div>
      <div className={styles.box} data-command={isCommand(draft.text)}>
        {draft.text.startsWith('/') && <SlashMenu field={field} keys={slashKeys} submit={send} />}
        {mentions.list}
        <DraftAttachments />
        <DraftMentions />
        <textarea
          ref={field}
          aria-label="Message"
          data-default-focus
          placeholder={placeholder}
          spellCheck={false}
          dir={isCommand(draft.text) ? 'ltr' : directionOf(draft.text)}
          value={draft.text}
          onChange={({ target }) => {
            void view.drafts.current.edit({ text: target.value });
            mentions.onChange(target);
          }}
          onPaste={(event) => attachPasted(view, event)}
          onBlur={mentions.close}
          onClick={mentions.close}
          {...mentions.fieldProps}
          onKeyDown={onKeyDown}
        />
        <div className={styles.send}>
          <CommandButton id="attach.choose" icon={Paperclip} />
          {sendable && isCommand(draft.text) && (
            <CommandButton id="background.start" icon={PictureInPicture2} />
          )}
          {running && <CommandButton id="turn.stop" icon={Square} variant="plain" />}
          {(sendable || !running) && (
            <IconButton
              label={running ? 'Queue message' : 'Send'}
              icon={ArrowUp}
              variant="primary"
              disabled={!sendable}
              onClick={() => {
                send();
                view.drafts.focusComposer();
              }}
            />
          )}
        </div>
      </div>
      <OptionBar {...props} />
    </div>
  );
}
