import type { ComponentProps } from 'react';
import { COMMANDS, type CommandId } from '../../../shared/commands.ts';
import { IconButton } from '../../ui/Button.tsx';
import { useCommands } from './commands-context.ts';
import { useShortcut } from './Shortcut.tsx';

type Props = { id: CommandId } & Pick<ComponentProps<typeof IconButton>, 'icon' | 'variant'>;

export function CommandButton({ id, ...button }: Props) {
  const commands = useCommands();
  const label = COMMANDS[id].label.replace('…', '');
  const shortcut = useShortcut(id);
  return (
    <IconButton
      {...button}
      label={label}
      title={shortcut ? `${label} (${shortcut})` : label}
      onClick={() => commands.run(id)}
    />
  );
}
