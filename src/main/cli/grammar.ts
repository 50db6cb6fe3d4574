import type { Command } from '@commander-js/extra-typings';

export interface Program {
  /** Adds a command, with `--json`. */
  command: (name: string, description: string) => Command<[], { json?: true }>;
  exitWith: (code: number) => void;
}

/** Defines some commands. Their code is loaded in the action, so only the command being run costs time. */
export type Grammar = (program: Program) => void;
