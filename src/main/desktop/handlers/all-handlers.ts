import { agentHandlers } from './agent-handlers.ts';
import { apiHandlers } from './api-handlers.ts';
import { appHandlers } from './app-handlers.ts';
import { attachmentHandlers } from './attachment-handlers.ts';
import { contextHandlers } from './context-handlers.ts';
import { desktopHandlers } from './desktop-handlers.ts';
import type { Desktop, Handlers } from './handlers.ts';
import { inboxHandlers } from './inbox-handlers.ts';
import { permissionHandlers } from './permission-handlers.ts';
import { pictureHandlers } from './picture-handlers.ts';
import { programHandlers } from './program-handlers.ts';
import { reviewHandlers } from './review-handlers.ts';
import { rewindHandlers } from './rewind-handlers.ts';
import { searchHandlers } from './search-handlers.ts';
import { setupHandlers } from './setup-handlers.ts';
import { sidebarHandlers } from './sidebar-handlers.ts';
import { threadHandlers } from './thread-handlers.ts';
import { transferHandlers } from './transfer-handlers.ts';
import { worktreeHandlers } from './worktree-handlers.ts';

export const allHandlers = (desktop: Desktop): Handlers => ({
  ...appHandlers(desktop),
  ...desktopHandlers(desktop),
  ...threadHandlers(desktop),
  ...rewindHandlers(desktop),
  ...contextHandlers(desktop),
  ...reviewHandlers(desktop),
  ...attachmentHandlers(desktop),
  ...inboxHandlers(desktop),
  ...searchHandlers(desktop),
  ...setupHandlers(desktop),
  ...sidebarHandlers(desktop),
  ...apiHandlers(desktop),
  ...transferHandlers(desktop),
  ...agentHandlers(desktop),
  ...permissionHandlers(desktop),
  ...programHandlers(desktop),
  ...worktreeHandlers(desktop),
  ...pictureHandlers(desktop),
});
