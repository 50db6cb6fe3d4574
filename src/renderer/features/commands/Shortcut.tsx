import type { CommandId } from '../../../shared/commands.ts';
import { Kbd } from '../../ui/Marks.tsx';
import { useWindow } from '../window/index.ts';
import { shortcutLabel } from './shortcuts.logic.ts';

export const shortcutOf = (id: CommandId, { platform } = useWindow.getState()) =>
  shortcutLabel(id, platform === 'darwin');

export const useShortcut = (id: CommandId) => useWindow((window) => shortcutOf(id, window));

export function Shortcut({ id }: { id: CommandId }) {
  const label = useShortcut(id);
  return label && <Kbd>{label}</Kbd>;
}
