import { useEffect } from 'react';
import { inSentence } from '../../../shared/approval-text.ts';
import { targetOf, type Action } from '../../../shared/approval.ts';
import { oneLine } from '../../../shared/text.ts';
import { call } from '../../bridge/client.ts';
import { useSubmit } from '../../bridge/useSubmit.ts';
import { Button } from '../../ui/Button.tsx';
import { Dialog, DialogBody, DialogFoot } from '../../ui/dialogs/Dialog.tsx';
import { revealHidden } from '../../ui/format.logic.ts';
import { Item, Items } from '../../ui/Items.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { useCommands } from '../commands/index.ts';
import { markSeen } from '../sidebar/index.ts';
import { useThreadView } from '../thread-view/index.ts';
import { goToThread, ThreadLink } from '../thread/index.ts';
import { refreshInbox, useInbox, waitingIn } from './inbox-store.ts';

function summaryOf(action: Action): string {
  const target = targetOf(action);
  const summaries: Record<Action['kind'], string> = {
    read: `Read ${target}`,
    edit: `Edit ${target}`,
    command: `Run ${target}`,
    fetch: `Connect to ${target}`,
    write: `Let commands write in ${target}`,
    tool: `Use ${target}`,
    plan: `Go ahead with the plan of ${target}`,
    trust: `Trust the repository’s ${inSentence(target)}`,
  };
  return oneLine(summaries[action.kind], 140);
}

export function InboxDialog() {
  const view = useThreadView();
  const commands = useCommands();
  const inbox = useInbox();
  const { approvals, questions, failures, proposals, suggestions, problems } = inbox;
  const { error, run } = useSubmit();
  useEffect(() => toastOnError(refreshInbox()), []);
  const act = (work: () => Promise<unknown>) => () => run(() => work().finally(refreshInbox));
  const open = (id: string) =>
    call('suggestions.decide', { id, accept: true }).then((thread) => thread && goToThread(view, thread));

  return (
    <Dialog title="Inbox">
      <DialogBody>
        {[...problems, ...(error ? [error] : [])].map((problem) => (
          <Notice key={problem} tone="danger">
            {problem}
          </Notice>
        ))}
        {waitingIn(inbox) === 0 && (
          <p>
            Nothing is waiting. Approvals, questions and failed turns come here, and so do notes and
            follow-ups that agents propose.
          </p>
        )}

        {approvals.length > 0 && <h3>Approvals</h3>}
        <Items label="Approvals">
          {approvals.map(({ approval, ...thread }) => (
            <Item
              key={approval.id}
              detail={
                <>
                  In <ThreadLink {...thread} />
                </>
              }
              actions={
                <>
                  <Button
                    variant="quiet"
                    onClick={act(() =>
                      call('turns.decide', {
                        id: thread.thread_id,
                        approval_id: approval.id,
                        decision: { choice: 'deny', reason: '' },
                      }),
                    )}
                  >
                    Deny
                  </Button>
                  <Button onClick={() => goToThread(view, thread.thread_id)}>Review</Button>
                </>
              }
            >
              {revealHidden(summaryOf(approval.action))}
            </Item>
          ))}
        </Items>

        {questions.length > 0 && <h3>Questions</h3>}
        <Items label="Questions">
          {questions.map(({ question, ...thread }) => (
            <Item
              key={question.id}
              detail={
                <>
                  In <ThreadLink {...thread} />
                </>
              }
              actions={<Button onClick={() => goToThread(view, thread.thread_id)}>Answer</Button>}
            >
              {oneLine(question.text, 140)}
            </Item>
          ))}
        </Items>

        {failures.length > 0 && <h3>Failed</h3>}
        <Items label="Failed">
          {failures.map(({ reason, ...thread }) => (
            <Item
              key={thread.thread_id}
              detail={
                <>
                  In <ThreadLink {...thread} />
                </>
              }
              actions={
                <>
                  <Button variant="quiet" onClick={() => markSeen(thread.thread_id)}>
                    Dismiss
                  </Button>
                  <Button onClick={() => goToThread(view, thread.thread_id)}>Open</Button>
                </>
              }
            >
              {oneLine(reason, 140)}
            </Item>
          ))}
        </Items>

        {proposals.length > 0 && <h3>Notes to remember</h3>}
        <Items label="Notes to remember">
          {proposals.map(({ id, text, ...thread }) => (
            <Item
              key={id}
              detail={
                <>
                  From <ThreadLink {...thread} />
                </>
              }
              actions={
                <>
                  <Button variant="quiet" onClick={act(() => call('memory.decide', { id, accept: false }))}>
                    Reject
                  </Button>
                  <Button onClick={act(() => call('memory.decide', { id, accept: true }))}>Remember</Button>
                </>
              }
            >
              {revealHidden(text)}
            </Item>
          ))}
        </Items>

        {suggestions.length > 0 && <h3>Follow-ups</h3>}
        <Items label="Follow-ups">
          {suggestions.map(({ id, title, reason, ...thread }) => (
            <Item
              key={id}
              detail={
                <>
                  {reason}
                  {'\n'}From <ThreadLink {...thread} />
                </>
              }
              actions={
                <>
                  <Button
                    variant="quiet"
                    onClick={act(() => call('suggestions.decide', { id, accept: false }))}
                  >
                    Dismiss
                  </Button>
                  <Button onClick={act(() => open(id))}>Open as thread</Button>
                </>
              }
            >
              {title}
            </Item>
          ))}
        </Items>
      </DialogBody>
      <DialogFoot>
        <Button variant="quiet" onClick={() => commands.run('activity.open')}>
          Activity
        </Button>
        <Button variant="quiet" onClick={() => commands.run('memory.open')}>
          Memory and follow-ups
        </Button>
      </DialogFoot>
    </Dialog>
  );
}
