import { toOutcome } from '../../../shared/errors.ts';
import type { ToolMessage } from '../../../shared/log/messages.ts';
import type { TurnOptions } from '../../../shared/prompt.ts';
import type { RewindPreview, RewindRequest, RewindResult, RewindTarget } from '../../../shared/rewind.ts';
import { Serial } from '../../../shared/serial.ts';
import { countOf } from '../../../shared/text.ts';
import { call } from '../../bridge/client.ts';
import { toast, toastError } from '../../ui/toasts/toast-store.ts';
import { asTyped, resend, turnsOf, type ThreadView } from '../thread-view/index.ts';
import { checkIdle } from '../thread/index.ts';
import { branchOption, turnOption, type RewindChoices, type ShowChoices } from './choices.ts';
import { withFiles } from './describe.logic.ts';
import { doubtful } from './useRewindForm.ts';

const TOLD_FILES = 5;

/** Rewinds that need no dialog. A list of turns and branches waits for them, or it would be out of date when shown. */
const directRewinds = new Serial();

function offer(
  view: ThreadView,
  show: ShowChoices,
  choices: Partial<RewindChoices> & Pick<RewindChoices, 'title' | 'options'>,
): void {
  const { thread } = view.thread.state;
  if (thread && checkIdle(view, 'rewind')) show({ thread, verb: 'Rewind', chatOnly: null, show, ...choices });
}

type Wanted = Pick<RewindChoices, 'initial' | 'resend'> & {
  /** For a branch: the message to show. */ seq?: number;
};

const loadedTurns = (view: ThreadView) => turnsOf(view.timeline.state.range.entries).map(turnOption);

/** Offers the turns that are loaded, since the chat can go back to any of them. */
export function offerChatRewind(view: ThreadView, show: ShowChoices): void {
  const [newest, ...older] = loadedTurns(view);
  if (newest) offer(view, show, { title: 'Rewind chat', options: [newest, ...older], chatOnly: '' });
  else toast({ text: 'There is no turn here to rewind to.' });
}

/** Offers the thread's checkpoints, or else a rewind of the chat alone, and then its branches. */
export async function offerRewind(view: ThreadView, show: ShowChoices, wanted: Wanted = {}): Promise<void> {
  const { initial, seq } = wanted;
  await directRewinds.idle();
  const thread = await view.thread.whenOpen();
  if (!thread || !checkIdle(view, 'rewind')) return;
  const { id } = thread;
  const [{ items: rows, reason }, branches] = await Promise.all([
    call('rewind.list', { id }),
    call('branches.list', { id }),
  ]);
  // By the time these run, the user may have opened another thread.
  const isShown = () => view.thread.state.id === id;
  if (!isShown()) return;
  const turn = initial && 'turn' in initial ? initial.turn : undefined;
  const hidden = branches.filter(({ current }) => !current).reverse();
  const hasFiles = turn === undefined ? rows.length > 0 : rows.some((row) => row.turn === turn);
  const [first, ...others] = [
    ...(hasFiles ? rows.map(turnOption) : turn !== undefined || hidden.length > 0 ? loadedTurns(view) : []),
    ...hidden.map((branch) => ({
      ...branchOption(branch),
      seq: initial && 'branch' in initial && initial.branch === branch.id ? seq : undefined,
    })),
  ];
  if (!first) {
    const chatOnly = { label: 'Rewind chat only', run: () => isShown() && offerChatRewind(view, show) };
    toast({
      text: reason ?? 'This thread has no checkpoints yet.',
      action: thread.turn_count > 0 ? chatOnly : undefined,
    });
    return;
  }
  offer(view, show, {
    ...wanted,
    title: hasFiles ? 'Rewind to checkpoint' : 'Rewind chat',
    verb: wanted.resend ? 'Regenerate' : 'Rewind',
    options: [first, ...others],
    chatOnly: hasFiles ? null : (reason ?? `Turn ${turn ?? 1} has no checkpoint.`),
  });
}

const affectsFiles = (preview: RewindPreview) =>
  preview.changes.length + doubtful(preview).length + preview.not_restored.length > 0;

/** Goes there in one action if no file is affected, and otherwise shows the preview first. */
export async function goTo(
  view: ThreadView,
  show: ShowChoices,
  target: RewindTarget,
  again?: Partial<TurnOptions>,
): Promise<void> {
  const { thread } = view.thread.state;
  if (!thread || !checkIdle(view, 'rewind')) return;
  const { id, revision, folder } = thread;
  const needsDialog = await directRewinds.run(async () => {
    const outcome = await toOutcome(() => call('rewind.preview', { id, request: target }));
    if (view.thread.state.id !== id) return false;
    const preview = outcome.ok ? outcome.value : undefined;
    if (preview ? affectsFiles(preview) : folder !== null) return true;
    const scope = preview && !preview.busy ? preview.scope : 'chat';
    await rewind(
      view,
      { thread, show, resend: again },
      { ...target, scope, revision, previewed: preview?.digests },
    );
    return false;
  });
  if (needsDialog) await offerRewind(view, show, { initial: target, resend: again });
}

export function offerStepRewind(
  view: ThreadView,
  show: ShowChoices,
  { turn, seq, target }: ToolMessage & { turn: number },
  verb: string,
): void {
  offer(view, show, {
    title: 'Rewind to before a step',
    options: [{ target: { turn, step: seq }, label: `${verb} ${target}` }],
  });
}

/** With no `seq`, of the latest rewind. */
export function offerUndo(view: ThreadView, show: ShowChoices, seq?: number, verb = 'Undo'): void {
  if (!view.thread.state.thread?.has_rewinds) return toast({ text: 'There is no rewind to undo.' });
  const label = `Back to before ${seq === undefined ? 'the last rewind or undo' : verb === 'Undo' ? 'that rewind' : 'that undo'}`;
  offer(view, show, {
    title: `${verb} rewind`,
    verb,
    options: [{ target: { undo: seq ?? 'latest' }, label }],
  });
}

function detailsOf({ kept, not_restored, warnings }: RewindResult): string[] {
  const some = kept.slice(0, TOLD_FILES).map(({ path }) => path);
  const more = kept.length > some.length ? ` and ${countOf(kept.length - some.length, 'other file')}` : '';
  return [
    ...(kept.length > 0 ? [`Kept changes in ${some.join(', ')}${more}.`] : []),
    ...not_restored.map(({ path, reason }) => `Not restored: ${path} (${reason})`),
    ...warnings,
  ];
}

/** `onDone` runs before the composer takes the focus, so that a dialog can close first. */
export async function rewind(
  view: ThreadView,
  { thread: { id }, show, resend: again }: Pick<RewindChoices, 'thread' | 'show' | 'resend'>,
  request: RewindRequest,
  onDone?: () => void,
): Promise<void> {
  const draft = view.drafts.current;
  const result = await call('rewind.run', { id, request });
  onDone?.();
  const { prompt, restored, removed, scope } = result;
  const undo = () => {
    if (view.thread.state.id === id) offerUndo(view, show, result.seq);
  };
  // The switcher and the new reply say enough, unless files have moved.
  if (restored.length + removed.length > 0 || !(again ?? 'branch' in request))
    toast({
      text: withFiles(result.summary, restored.length, removed.length),
      details: detailsOf(result),
      thread: id,
      topic: 'rewind',
      action: 'undo' in request ? undefined : { label: 'Undo', run: undo },
    });
  if (scope === 'files' || draft.id !== id) return;
  if (prompt) {
    // A prompt that cannot be sent again returns to the composer.
    const resent = again && (await resend(view, id, prompt, again).then(() => true, toastError));
    if (!resent) void draft.takeUp({ ...prompt, text: asTyped(prompt) });
  }
  if (prompt || 'turn' in request) view.drafts.focusComposer();
}
