import { z } from 'zod';
import { ThreadId } from '../ids.ts';
import type { ThreadStatus } from '../live-turn.ts';
import { Connection, ProviderId, Settings, type ModelCatalog, type SettingsView } from '../settings.ts';
import { returns } from './call.ts';
import { TurnOutcome } from './sidebar-calls.ts';

export const PaneTab = z.enum(['review', 'programs']);
export type PaneTab = z.infer<typeof PaneTab>;

const PaneState = z.object({
  open: z.boolean().default(false),
  tab: PaneTab.default('review'),
  /** In pixels, if the user has set it. The pane takes the rest. */
  conversation_width: z.number().nonnegative().nullable().default(null),
  /** Whether review shows a diff's two sides next to each other. Null leaves that to the pane's width. */
  split: z.boolean().nullable().default(null),
});
export type PaneState = z.infer<typeof PaneState>;

/** What the window comes back to after a reload or a restart. */
export const WindowState = z.object({
  thread_id: ThreadId.nullable(),
  sidebar: z.boolean(),
  pane: PaneState.prefault({}),
  /** The keys of the sidebar's folded groups. */
  folded: z.array(z.string()).default([]),
  /** Threads whose turn ended while another was open, the latest last. */
  unseen: z.array(z.object({ id: ThreadId, outcome: TurnOutcome })).default([]),
  /** Most recently chosen first. */
  projects: z.array(z.string()).max(20),
});
export type WindowState = z.infer<typeof WindowState>;

export type Surface = 'main' | 'quick';

export interface Startup extends SettingsView {
  surface: Surface;
  version: string;
  platform: 'linux' | 'darwin' | 'win32';
  /** The user's home folder, for showing paths with `~`. */
  user_folder: string;
  window: WindowState;
  /** The folder Clew was launched on. Given once, so a reload does not open it again. */
  launched_on: string | null;
  /** Threads that are not idle. */
  statuses: Record<string, ThreadStatus>;
}

export const appCalls = {
  'app.start': returns<Startup>()(z.void()),
  'app.remember': returns()(WindowState),
  'app.revealHome': returns()(z.void()),
  /** Opens an http or https address in the browser, and refuses any other. */
  'app.openLink': returns()(z.object({ url: z.url({ protocol: /^https?$/ }) })),
  /** Shows the system's folder dialog. */
  'projects.choose': returns<string | null>()(z.object({ from: z.string().nullable() })),
  'projects.exists': returns<boolean>()(z.object({ path: z.string() })),
  /** Makes the slow first scan ahead of the first turn, and says why commands would be unprotected there, if so. */
  'projects.open': returns<string | null>()(z.object({ path: z.string() })),
  'settings.get': returns<SettingsView>()(z.void()),
  'settings.update': returns<SettingsView>()(Settings.omit({ endpoints: true }).partial()),
  /** Asks every provider for its models, which may take a few seconds. */
  'models.list': returns<ModelCatalog>()(z.void()),
  /** Tests the key or address, and saves it only if it works. */
  'models.connect': returns<ModelCatalog>()(Connection),
  'models.disconnect': returns<ModelCatalog>()(z.object({ provider: ProviderId })),
};
