import { createContext } from 'react';
import type { CommandId } from '../../../shared/commands.ts';
import { useRequiredContext } from '../../ui/useRequiredContext.ts';

/** The shell implements the commands. A feature may run one, as the user could from the palette. */
export interface Commands {
  run: (id: CommandId) => void;
  /** Whether the palette lists it now. */
  isOffered: (id: CommandId) => boolean;
}

export const CommandsContext = createContext<Commands | null>(null);

export const useCommands = (): Commands => useRequiredContext(CommandsContext);
