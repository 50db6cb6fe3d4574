import { isExternalAgent } from '../../../shared/agents.ts';
import type { CommandId } from '../../../shared/commands.ts';
import { withRepliesJoined } from '../../../shared/continued-reply.ts';
import type { ThreadDetail } from '../../../shared/thread.ts';
import { call } from '../../bridge/client.ts';
import {
  acceptPlan,
  askForReason,
  canAnswer,
  decide,
  isPlanWaiting,
  takeOfferedMode,
} from '../../features/approval/index.ts';
import { focusQuestion, sendAnswers } from '../../features/question/index.ts';
import { chooseAttachments } from '../../features/attachments/index.ts';
import type { Commands } from '../../features/commands/index.ts';
import { canCarry, carryConversation, summarise } from '../../features/context/index.ts';
import { toggleAllSource } from '../../features/markdown/index.ts';
import {
  openPane,
  showConversation,
  showSidebar,
  togglePane,
  togglePaneExpanded,
  toggleSidebar,
} from '../../features/pane/index.ts';
import { canSendToBackground, runDraftInBackground } from '../../features/programs/index.ts';
import {
  isReviewCommand,
  offersReviewCommand,
  runReviewCommand,
  type ReviewCommand,
} from '../../features/review/index.ts';
import { offerChatRewind, offerRewind, offerUndo } from '../../features/rewind/index.ts';
import { openSlashMenu } from '../../features/setup/index.ts';
import { focusSidebar, Navigation } from '../../features/sidebar/index.ts';
import {
  firstPageAt,
  isWorking,
  retry,
  takeUpUnsent,
  turnOptions,
  type ThreadView,
} from '../../features/thread-view/index.ts';
import { forkThread, togglePin } from '../../features/thread/index.ts';
import { useWindow } from '../../features/window/index.ts';
import { worktreeActions } from '../../features/worktree/index.ts';
import { toast, toastOnError } from '../../ui/toasts/toast-store.ts';
import { regenerate, switchVersion } from '../branch-actions.ts';
import { confirmRemoval, showDialog, showRewindDialog } from '../dialogs/show-dialog.tsx';
import { moveToMain } from '../quick/quick-actions.ts';
import { archive, startThread, unarchive } from '../thread-actions.ts';

async function confirmErase(thread: ThreadDetail): Promise<void> {
  if (thread.has_rewinds) await confirmRemoval('erase', thread);
  else toast({ text: 'This thread has no rewound turns to erase.' });
}

async function copyLastReply({ id }: ThreadDetail): Promise<void> {
  const { entries } = await call('threads.page', { id, ...firstPageAt('end') });
  const text = Array.from(withRepliesJoined(entries), (entry) =>
    entry.type === 'message' && entry.role === 'assistant' ? entry.text : '',
  ).findLast(Boolean);
  if (text) await navigator.clipboard.writeText(text);
  toast({ text: text ? 'Copied the last reply as it was written.' : 'There is no recent reply to copy.' });
}

/** False for the commands that answer a running turn, when there is nothing to answer, and for those of the other window. */
function isOffered(view: ThreadView, id: CommandId): boolean {
  if (id.startsWith('quick.')) return (useWindow.getState().surface === 'quick') === (id === 'quick.toMain');
  if (id === 'turn.background') return canSendToBackground(view);
  if (isReviewCommand(id)) return offersReviewCommand(id);
  if (/^(go|archive|pane|programs)\./.test(id)) return useWindow.getState().surface === 'main';
  if (id.startsWith('worktree.')) return (id === 'worktree.choose') === !view.thread.state.thread?.worktree;
  if (id === 'draft.unsent') return !!view.drafts.current.state.draft.unsent?.length;
  if (id === 'context.carry') return canCarry(view.thread.state.thread);
  if (id === 'context.summarise') return !isExternalAgent(turnOptions(view).agent);
  if (id.startsWith('question.')) return !!view.thread.state.live?.question;
  if (id.startsWith('approval.')) return canAnswer(view, id);
  return id === 'turn.stop' ? isWorking(view.thread.state) : id !== 'palette.open';
}

/** An external agent has models and effort levels of its own. */
const chooseOption = (view: ThreadView, which: 'model' | 'effort') =>
  showDialog(isExternalAgent(turnOptions(view).agent) ? { kind: 'agent-option', which } : { kind: which });

/** Every command, with those about a thread acting on this view. */
export function createCommands(view: ThreadView): Commands {
  const navigation = new Navigation(view);
  const withThread = (run: (thread: ThreadDetail) => unknown) => async () => {
    const thread = await view.thread.whenOpen();
    if (thread) await run(thread);
    else toast({ text: 'This thread is empty. Send a message first.' });
  };
  const withWorktree = (run: (thread: ThreadDetail) => unknown) =>
    withThread((thread) => (thread.worktree ? run(thread) : toast({ text: 'This thread has no worktree.' })));
  const inTimeline = (run: () => unknown) =>
    withThread(() => {
      showConversation();
      return run();
    });
  const unlessInWorktree = (kind: 'project' | 'workplace') => () =>
    view.thread.state.thread?.worktree
      ? toast({ text: 'This thread stays in its worktree. Fork it or start a new one to work elsewhere.' })
      : showDialog({ kind });

  const handlers: Record<Exclude<CommandId, ReviewCommand>, () => unknown> = {
    'thread.new': () => startThread(view),
    'go.next': () => navigation.toNeighbour(1),
    'go.previous': () => navigation.toNeighbour(-1),
    'go.waiting': () => navigation.toNextNeedingUser(),
    'go.back': () => navigation.throughHistory('back'),
    'go.forward': () => navigation.throughHistory('forward'),
    'go.sidebar': () => {
      showSidebar();
      focusSidebar();
    },
    'archive.open': () => showDialog({ kind: 'archive' }),
    'picker.open': () =>
      showDialog({
        kind: 'picker',
        showBranch: (branch, seq) => offerRewind(view, showRewindDialog, { initial: { branch }, seq }),
      }),
    'project.choose': unlessInWorktree('project'),
    'model.connect': () => showDialog({ kind: 'connect' }),
    'settings.open': () => showDialog({ kind: 'settings' }),
    'quick.open': () => call('quick.show', undefined),
    'quick.toMain': () => isOffered(view, 'quick.toMain') && moveToMain(view),
    'history.import': () => showDialog({ kind: 'import' }),
    'thread.export': withThread(() => showDialog({ kind: 'export' })),
    'draft.unsent': () => takeUpUnsent(view),
    'attach.choose': () => chooseAttachments(view),
    'agent.choose': () => showDialog({ kind: 'agent' }),
    'find.open': withThread(() => view.find.open()),
    'find.next': () => view.find.step(1),
    'find.previous': () => view.find.step(-1),
    'inbox.open': () => showDialog({ kind: 'inbox' }),
    'activity.open': () => showDialog({ kind: 'activity' }),
    'permissions.open': () => showDialog({ kind: 'settings', page: 'permissions' }),
    'memory.open': () => showDialog({ kind: 'settings', page: 'memory' }),
    'storage.open': () => showDialog({ kind: 'settings', page: 'storage' }),
    'owner.choose': () => showDialog({ kind: 'owner' }),
    'turn.stop': withThread(({ id }) =>
      call(view.thread.state.live ? 'turns.stop' : 'turns.stopElsewhere', { id }),
    ),
    'turn.retry': withThread(({ id }) => retry(view, id)),
    'turn.background': withThread(({ id }) => call('programs.sendToBackground', { id })),
    'background.start': async () => {
      if (await runDraftInBackground(view)) return;
      if (isOffered(view, 'programs.open')) openPane('programs');
      else toast({ text: 'Type ! and a command first.' });
    },
    'background.stop': withThread(({ id }) => call('programs.stop', { id })),
    'approval.once': () => (isPlanWaiting(view) ? acceptPlan(view) : decide(view, { choice: 'once' })),
    'approval.always': () => decide(view, { choice: 'always' }),
    'approval.mode': () => takeOfferedMode(view),
    'approval.thread': () => decide(view, { choice: 'thread' }),
    'question.answer': focusQuestion,
    'question.skip': () => sendAnswers(view, null),
    'approval.deny': () => askForReason(view),
    'model.choose': () => chooseOption(view, 'model'),
    'mode.choose': () => showDialog({ kind: 'mode' }),
    'effort.choose': () => chooseOption(view, 'effort'),
    'turn.regenerate': withThread(({ turn_count }) => regenerate(view, turn_count, false)),
    'turn.regenerateWith': withThread(({ turn_count }) => regenerate(view, turn_count, true)),
    'reply.copy': withThread(copyLastReply),
    'reply.source': toggleAllSource,
    'branch.previous': () => switchVersion(view, 'previous'),
    'branch.next': () => switchVersion(view, 'next'),
    'rewind.open': withThread(() => offerRewind(view, showRewindDialog)),
    'rewind.chat': withThread(() => offerChatRewind(view, showRewindDialog)),
    'rewind.undo': withThread(() => offerUndo(view, showRewindDialog)),
    'rewind.erase': withThread(confirmErase),
    'worktree.choose': unlessInWorktree('workplace'),
    'worktree.apply': withWorktree((thread) => showDialog({ kind: 'apply', thread })),
    'worktree.undo': withWorktree(async ({ id }) => (await worktreeActions()).undoApply(id)),
    'worktree.bringIn': withWorktree(async ({ id }) => (await worktreeActions()).bringProjectIn(view, id)),
    'worktree.branch': withWorktree((thread) => showDialog({ kind: 'branch', thread })),
    'worktree.remove': withWorktree(async ({ id }) => (await worktreeActions()).removeWorktree(id)),
    'thread.fork': withThread(({ id }) => forkThread(view, id)),
    'context.carry': withThread(({ id }) => carryConversation(view, id)),
    'context.summarise': withThread(({ id }) => summarise(view, id)),
    'context.open': () => showDialog({ kind: 'context' }),
    'slash.open': () => openSlashMenu(view),
    'context.mention': () => showDialog({ kind: 'mention' }),
    'thread.rename': withThread((thread) => showDialog({ kind: 'rename', thread })),
    'thread.pin': withThread(togglePin),
    'thread.archive': withThread((thread) => (thread.archived ? unarchive(thread) : archive(view, thread))),
    'thread.delete': withThread((thread) => confirmRemoval('delete', thread)),
    'palette.open': () => showDialog({ kind: 'palette' }),
    'turn.jump': inTimeline(() => showDialog({ kind: 'turn' })),
    'timeline.first': inTimeline(() => view.timeline.jumpTo({ after: 0 })),
    'timeline.calls': inTimeline(() => view.timeline.toggleRuns()),
    'timeline.last': inTimeline(() => view.timeline.jumpTo('end')),
    'composer.focus': () => view.drafts.focusComposer(),
    'sidebar.toggle': toggleSidebar,
    'pane.toggle': () => togglePane() || view.drafts.focusComposer(),
    'pane.expand': togglePaneExpanded,
    'terminal.open': withThread(({ id }) => call('files.openTerminal', { id })),
    'programs.open': () => openPane('programs'),
    'home.reveal': () => call('app.revealHome', undefined),
  };

  return {
    run: (id) => toastOnError(isReviewCommand(id) ? runReviewCommand(view, id) : handlers[id]()),
    isOffered: (id) => isOffered(view, id),
  };
}
