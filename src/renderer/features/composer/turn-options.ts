import { useShallow } from 'zustand/react/shallow';
import type { TurnOptions } from '../../../shared/prompt.ts';
import { useWindow } from '../window/window-store.ts';
import { useSettings } from '../settings/settings-store.ts';
import { useThread } from '../thread/thread-store.ts';
import { useDraft } from './draft-store.ts';
import { resolveOptions } from './draft.logic.ts';

/** What the next message would be sent with. */
export const currentOptions = (): TurnOptions =>
  resolveOptions(
    useDraft.getState().draft.options,
    useThread.getState().thread,
    useSettings.getState().settings,
    useWindow.getState().window.projects[0],
  );

export const useTurnOptions = (): TurnOptions =>
  resolveOptions(
    useDraft(useShallow(({ draft }) => draft.options)),
    useThread(({ thread }) => thread),
    useSettings(({ settings }) => settings),
    useWindow(({ window }) => window.projects[0]),
  );
