import { createContext } from 'react';
import type { ToolMessage } from '../../../shared/log/messages.ts';
import { useRequiredContext } from '../../ui/useRequiredContext.ts';

/** What rows ask of the shell, because each opens one of its dialogs. */
export interface RowActions {
  rewindTo: (turn: number) => void;
  /** These three take one action when no file is affected. */
  edit: (turn: number) => void;
  regenerate: (turn: number, withAnother: boolean) => void;
  switchBranch: (branch: string, turn: number) => void;
  rewindToStep: (step: ToolMessage & { turn: number }) => void;
  undo: (seq: number, verb: 'Undo' | 'Redo') => void;
  signIn: () => void;
  /** Absent in a window with no side pane. */
  review?: (id: string, turn: number, path: string) => void;
}

export const RowActionsContext = createContext<RowActions | null>(null);

export const useRowActions = (): RowActions => useRequiredContext(RowActionsContext);
