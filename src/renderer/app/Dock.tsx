import { AgentNotices } from '../features/agents/AgentNotices.tsx';
import { ApprovalCard } from '../features/approval/ApprovalCard.tsx';
import { AttachmentWarnings } from '../features/attachments/DraftAttachments.tsx';
import { MissingProject } from '../features/projects/MissingProject.tsx';
import { useThread } from '../features/thread/thread-store.ts';
import { Notice } from '../ui/Notice.tsx';
import { Composer } from '../features/composer/Composer.tsx';
import styles from '../features/composer/Composer.module.css';
import { ContextWarning, SendError, SaveError } from '../features/composer/ComposerNotices.tsx';
import { QueueList } from '../features/composer/QueueList.tsx';

/** Everything under the timeline: what needs the user's answer, then the composer. */
export function Dock() {
  const readOnly = useThread(({ thread }) => thread?.read_only);
  return (
    <div className={styles.dock}>
      {readOnly ? (
        <Notice tone="warning" title="This thread is read-only.">
          {readOnly}
        </Notice>
      ) : (
        <>
          <SaveError />
          <MissingProject />
          <ContextWarning />
          <SendError />
          <AgentNotices />
          <AttachmentWarnings />
          <ApprovalCard />
          <QueueList />
          <Composer />
        </>
      )}
    </div>
  );
}
