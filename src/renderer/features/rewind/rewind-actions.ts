import type { ToolMessage } from '../../../shared/log/messages.ts';
import type { CheckpointRow, RewindRequest, RewindResult, RewindTarget } from '../../../shared/rewind.ts';
import { countOf } from '../../../shared/text.ts';
import { call } from '../../bridge/client.ts';
import { toast } from '../../ui/toasts/toast-store.ts';
import { asTyped, turnsOf, type ThreadView } from '../thread-view/index.ts';
import { checkIdle } from '../thread/index.ts';
import { withFiles } from './describe.logic.ts';

/** Somewhere to go back to: a turn, a step, or before a rewind. */
export interface RewindOption {
  target: RewindTarget;
  label: string;
  created_at?: string;
}

export interface RewindChoices {
  id: string;
  revision: number;
  /** The dialog's title, and the name of its button. */
  title: string;
  verb: string;
  /** Newest first. */
  options: [RewindOption, ...RewindOption[]];
  /** The turn selected at first. */
  turn?: number;
  /** Null if files can be rewound too. Otherwise the reason why not, which is empty if the user chose so. */
  chatOnly: string | null;
  /** Opens this dialog again, to undo what it did. */
  show: ShowChoices;
}

/** Opens the rewind dialog. */
type ShowChoices = (choices: RewindChoices) => void;

const TOLD_FILES = 5;

const toOption = ({ turn, prompt, created_at }: CheckpointRow): RewindOption => ({
  target: { turn },
  label: prompt,
  created_at,
});

function offer(
  view: ThreadView,
  show: ShowChoices,
  choices: Partial<RewindChoices> & Pick<RewindChoices, 'title' | 'options'>,
): void {
  const { thread } = view.thread.state;
  if (thread && checkIdle(view, 'rewind'))
    show({ id: thread.id, revision: thread.revision, verb: 'Rewind', chatOnly: null, show, ...choices });
}

/** Offers the turns that are loaded, since the chat can go back to any of them. */
export function offerChatRewind(view: ThreadView, show: ShowChoices, turn?: number, why = ''): void {
  const [newest, ...older] = turnsOf(view.timeline.state.range.entries).map(toOption);
  if (newest) offer(view, show, { title: 'Rewind chat', options: [newest, ...older], turn, chatOnly: why });
  else toast({ text: 'There is no turn here to rewind to.' });
}

/** Offers the thread's checkpoints, or else a rewind of the chat alone. */
export async function offerRewind(view: ThreadView, show: ShowChoices, turn?: number): Promise<void> {
  const thread = await view.thread.whenOpen();
  if (!thread || !checkIdle(view, 'rewind')) return;
  const { items: rows, reason } = await call('rewind.list', { id: thread.id });
  const [newest, ...older] = rows.map(toOption);
  // By the time these run, the user may have opened another thread.
  const isShown = () => view.thread.state.id === thread.id;
  const offerChatOnly = (why?: string) => {
    if (isShown()) offerChatRewind(view, show, turn, why);
  };
  if (turn !== undefined && !rows.some((row) => row.turn === turn)) {
    offerChatOnly(reason ?? `Turn ${turn} has no checkpoint.`);
  } else if (!newest) {
    const action =
      thread.turn_count > 0 ? { label: 'Rewind chat only', run: () => offerChatOnly() } : undefined;
    toast({ text: reason ?? 'This thread has no checkpoints yet.', action });
  } else if (isShown()) {
    offer(view, show, { title: 'Rewind to checkpoint', options: [newest, ...older], turn });
  }
}

export function offerStepRewind(
  view: ThreadView,
  show: ShowChoices,
  step: ToolMessage & { turn: number },
): void {
  const { turn, seq, name, target } = step;
  offer(view, show, {
    title: 'Rewind to before a step',
    options: [{ target: { turn, step: seq }, label: `${name} ${target}` }],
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
  { id, show }: RewindChoices,
  request: RewindRequest,
  onDone: () => void,
): Promise<void> {
  const draft = view.drafts.current;
  const result = await call('rewind.run', { id, request });
  onDone();
  const undo = () => {
    if (view.thread.state.id === id) offerUndo(view, show, result.seq);
  };
  toast({
    text: withFiles(result.summary, result.restored.length, result.removed.length),
    details: detailsOf(result),
    action: 'undo' in request ? undefined : { label: 'Undo', run: undo },
  });
  if (!result.prompt || result.scope === 'files' || draft.id !== id) return;
  void draft.append({ ...result.prompt, text: asTyped(result.prompt) });
  view.drafts.focusComposer();
}
