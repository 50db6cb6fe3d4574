// A message that begins with `/name`. Only a name that is known makes it a command.
import type { CommandId } from './commands.ts';

/** It has no second slash, so a path is never a command. */
const SLASH = /^\/([^\s/\\]+)(?:\s+|$)/;

export interface Slash {
  name: string;
  /** All that follows the name. */
  argument: string;
}

export function parseSlash(text: string): Slash | undefined {
  const [start, name] = SLASH.exec(text) ?? [];
  return start && name ? { name, argument: text.slice(start.length).trimEnd() } : undefined;
}

/** A row of the `/` menu. */
export interface SlashCommand {
  name: string;
  description: string;
  /** What may follow the name. */
  hint?: string;
  /** Whose it is, in a word or two. */
  origin: string;
  /** Set for one of Clew's own, which is carried out and not sent. */
  action?: CommandId;
}
