import { create } from 'zustand';
import { failedWith, toFailure, type Failure } from '../../../shared/errors.ts';
import type { Draft, Prompt } from '../../../shared/prompt.ts';
import { Serial } from '../../../shared/serial.ts';
import { call } from '../../bridge/client.ts';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { DraftKeeper } from './draft-keeper.ts';
import { EMPTY_DRAFT, joinPrompts } from './draft.logic.ts';

interface DraftState {
  keeper: DraftKeeper | null;
  draft: Draft;
  /** Why the last message was not sent. */
  refusal: Failure | null;
  /** Why the draft is not on disk. */
  unsaved: string | null;
  /** Counts requests to put the cursor in the composer. */
  focusRequests: number;
}

export const useDraft = create<DraftState>(() => ({
  keeper: null,
  draft: EMPTY_DRAFT,
  refusal: null,
  unsaved: null,
  focusRequests: 0,
}));

/** Reads, saves and sends reach the main process in the order in which the user caused them. */
export const draftOrder = new Serial();

export const focusComposer = (): void =>
  useDraft.setState(({ focusRequests }) => ({ focusRequests: focusRequests + 1 }));

export function publish(keeper: DraftKeeper, state: Partial<DraftState> = {}): void {
  if (useDraft.getState().keeper === keeper) useDraft.setState({ draft: keeper.draft, ...state });
}

export async function openDraft(id: string | null): Promise<void> {
  const shown = useDraft.getState().keeper;
  // A first message on its way takes its keeper along to the thread it makes.
  if (shown?.id === id && (id !== null || shown.sending.size === 0)) return;
  const keeper = new DraftKeeper(id, draftOrder);
  useDraft.setState({ keeper, draft: keeper.draft, refusal: null, unsaved: null });
  await keeper.loaded.then(
    () => publish(keeper),
    (error: unknown) => {
      // Opening the thread itself reports that it is gone.
      if (!failedWith(error, 'not_found')) toastOnError(keeper.loaded);
    },
  );
}

/** Shows the change at once. Resolves to whether it reached the disk. */
export async function editDraft(
  change: Partial<Draft>,
  keeper = useDraft.getState().keeper,
): Promise<boolean> {
  if (!keeper) return false;
  keeper.draft = { ...keeper.draft, ...change };
  publish(keeper);
  const unsaved = await keeper.save().then(
    () => null,
    (error: unknown) => toFailure(error).message,
  );
  publish(keeper, { unsaved });
  return unsaved === null;
}

/** For when the main process has changed the draft, as Erase does if it holds an erased prompt. */
export async function reloadDraft(id: string): Promise<void> {
  const draft = await draftOrder.run(() => call('drafts.get', { id }));
  if (useDraft.getState().keeper?.id === id) await editDraft(draft);
}

export function setOptions(options: Draft['options']): void {
  void editDraft({ options: { ...useDraft.getState().draft.options, ...options } });
}

/** Puts a prompt back in the composer, after anything typed there. */
export function refill(prompt: Prompt, keeper = useDraft.getState().keeper): Promise<boolean> {
  return editDraft(joinPrompts(keeper?.draft ?? EMPTY_DRAFT, prompt), keeper);
}
