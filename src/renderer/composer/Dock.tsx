import { AgentNotices } from '../agents/AgentNotices.tsx';
import { ApprovalCard } from '../approval/ApprovalCard.tsx';
import { AttachmentWarnings } from '../attachments/DraftAttachments.tsx';
import { MissingProject } from '../projects/MissingProject.tsx';
import { useThread } from '../thread/thread-store.ts';
import { Notice } from '../ui/Notice.tsx';
import { Composer } from './Composer.tsx';
import styles from './Composer.module.css';
import { ContextWarning, Refusal, Unsaved } from './ComposerNotices.tsx';
import { QueueList } from './QueueList.tsx';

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
          <Unsaved />
          <MissingProject />
          <ContextWarning />
          <Refusal />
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
