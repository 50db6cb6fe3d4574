import type { CommandId } from '../../../shared/commands.ts';
import { useApp } from '../../bridge/app-store.ts';
import { Kbd } from '../../ui/Marks.tsx';
import { shortcutLabel } from './shortcuts.logic.ts';

export const useShortcut = (id: CommandId) =>
  useApp(({ platform }) => shortcutLabel(id, platform === 'darwin'));

export function Shortcut({ id }: { id: CommandId }) {
  const label = useShortcut(id);
  return label && <Kbd>{label}</Kbd>;
}
