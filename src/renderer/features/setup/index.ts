export { ContextDialog } from './ContextDialog.tsx';
export { openSlashMenu, SentRow, SlashMenu, submit } from './on-demand.ts';
export type { KeyHandler } from './SlashMenu.tsx';
