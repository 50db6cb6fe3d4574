import { useCall } from '../../bridge/useCall.ts';
import { WithMentions } from '../context/index.ts';
import { Markdown } from '../markdown/index.ts';
import styles from './Rewind.module.css';

/** What was said in a hidden branch, so that it can be read and compared without switching to it. */
export function BranchExcerpt({ id, branch, seq }: { id: string; branch: string; seq: number | undefined }) {
  const { value: messages = [], pending } = useCall('branches.excerpt', { id, branch, seq });
  return (
    <div className={styles.excerpt} role="group" aria-label="Messages of the branch">
      {(pending ? [] : messages).map((message) =>
        message.role === 'assistant' && !message.command ? (
          <Markdown key={message.seq} text={message.text} />
        ) : (
          <p key={message.seq} data-role={message.role}>
            {message.role === 'user' ? <WithMentions text={message.text} plain /> : message.text}
          </p>
        ),
      )}
    </div>
  );
}
