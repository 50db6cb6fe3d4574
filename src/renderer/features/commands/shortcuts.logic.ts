import { COMMAND_LIST, COMMANDS, type CommandId, type CommandSpec } from '../../../shared/commands.ts';

type Keystroke = Pick<KeyboardEvent, 'key' | 'code' | 'ctrlKey' | 'metaKey' | 'altKey' | 'shiftKey'>;

/** On a layout with no Latin letters, the key's physical position is used. */
const keyName = ({ key, code }: Keystroke) =>
  (/^[ -~]+$/.test(key) ? key : code.replace(/^Key/, '')).toLowerCase();

export function commandFor(stroke: Keystroke, mac: boolean): CommandId | undefined {
  if (mac ? stroke.ctrlKey : stroke.metaKey) return undefined;
  const pressed = [
    (mac ? stroke.metaKey : stroke.ctrlKey) && 'cmdorctrl',
    stroke.altKey && 'alt',
    stroke.shiftKey && 'shift',
    keyName(stroke),
  ]
    .filter(Boolean)
    .join('+');
  return COMMAND_LIST.find(([, { shortcut }]) => shortcut?.toLowerCase() === pressed)?.[0];
}

export function shortcutLabel(id: CommandId, mac: boolean): string | undefined {
  const { shortcut }: CommandSpec = COMMANDS[id];
  if (!mac) return shortcut?.replace('CmdOrCtrl', 'Ctrl');
  return shortcut?.replace('CmdOrCtrl+Shift+', '⇧⌘').replace('CmdOrCtrl+', '⌘').replace('Alt+', '⌥');
}
