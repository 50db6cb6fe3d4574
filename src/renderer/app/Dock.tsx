import { AgentNotices } from '../features/agents/index.ts';
import { ApprovalCard, PlanOffer } from '../features/approval/index.ts';
import { AttachmentWarnings } from '../features/attachments/index.ts';
import {
  Composer,
  ContextWarning,
  QueueList,
  SaveError,
  SendError,
  UnsentList,
} from '../features/composer/index.ts';
import { ForkOffer } from '../features/context/index.ts';
import { useIsShown } from '../features/pane/index.ts';
import { RunningPrograms } from '../features/programs/index.ts';
import { MissingProject } from '../features/projects/index.ts';
import { QuestionCard } from '../features/question/index.ts';
import { SettingsProblem } from '../features/settings/index.ts';
import { useThread } from '../features/thread-view/index.ts';
import { ArchivedNotice } from '../features/thread/index.ts';
import { WorktreeOffers } from '../features/worktree/index.ts';
import { Notice } from '../ui/Notice.tsx';
import { showDialog } from './dialogs/show-dialog.tsx';
import styles from './Dock.module.css';

/** Everything under the timeline: what needs the user's answer, then the composer. */
export function Dock() {
  const readOnly = useThread(({ thread }) => thread?.read_only);
  // While another region covers the conversation, the approval is drawn under that one.
  const isShown = useIsShown('conversation');
  return (
    <div className={styles.dock}>
      {readOnly ? (
        <Notice tone="warning" title="This thread is read-only.">
          {readOnly}
        </Notice>
      ) : (
        <>
          <div className={styles.notices} role="group" aria-label="Notices" tabIndex={0}>
            <SaveError />
            <SendError />
            <SettingsProblem />
            <ForkOffer />
            <ArchivedNotice />
            <RunningPrograms />
            <MissingProject />
            <WorktreeOffers />
            <ContextWarning />
            <AgentNotices />
            <AttachmentWarnings />
          </div>
          {isShown && <ApprovalCard />}
          {isShown && <QuestionCard />}
          {isShown && <PlanOffer />}
          <QueueList />
          <UnsentList />
          <Composer onChooseAgentOption={(which) => showDialog({ kind: 'agent-option', which })} />
        </>
      )}
    </div>
  );
}
