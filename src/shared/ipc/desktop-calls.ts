import { z } from 'zod';
import { ThreadId } from '../ids.ts';
import { Prompt } from '../prompt.ts';
import { returns } from './call.ts';

export const DesktopSettings = z.object({
  /** Opens the quick thread from any app, in Electron's accelerator syntax. Null for none. */
  shortcut: z.string().min(1).max(100).nullable().default('Alt+Shift+Space'),
  /** Closing the main window leaves Clew running. */
  close_to_tray: z.boolean().default(true),
  notifications: z.boolean().default(true),
});
export type DesktopSettings = z.infer<typeof DesktopSettings>;

export interface DesktopView extends DesktopSettings {
  /** Why the shortcut does not work. */
  problem: string | null;
  /** Why these are the defaults, and not what settings.json says. */
  fault: string | null;
}

export const desktopCalls = {
  'desktop.get': returns<DesktopView>()(z.void()),
  'desktop.set': returns<DesktopView>()(DesktopSettings),
  'quick.show': returns()(z.void()),
  'quick.hide': returns()(z.void()),
  /** Hides the quick window, and shows its thread in the main one. */
  'quick.toMain': returns()(z.object({ id: ThreadId })),
  /** The same before there is a thread: what was typed goes to the main window's next one. */
  'quick.draftToMain': returns()(Prompt),
};

export type DesktopPush =
  /** The tray, a notification or the quick window asks for a thread. */
  | { type: 'thread.requested'; id: string }
  | { type: 'quick.shown' }
  | { type: 'prompt.moved'; prompt: Prompt };
