export { CommandButton } from './CommandButton.tsx';
export { CommandsContext, useCommands, type Commands } from './commands-context.ts';
export { Palette } from './Palette.tsx';
export { Shortcut, shortcutOf, useShortcut } from './Shortcut.tsx';
export { commandFor } from './shortcuts.logic.ts';
