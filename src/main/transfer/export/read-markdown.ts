import type { Marked, Token } from 'marked';
import { KIB } from '../../../shared/limits.ts';

/** Parsing time can grow with the square of a text's length. */
const PARSED_CHARACTERS = 256 * KIB;

/** The only addresses that an export makes links of. */
export const isWebLink = (href: string): boolean => /^(https?:\/\/|mailto:)/i.test(href);

/** Undefined for a text too long or too deeply nested to parse, which is then shown as it was written. */
export function readMarkdown(marked: Marked, text: string): Token[] | undefined {
  try {
    return text.length <= PARSED_CHARACTERS ? marked.lexer(text) : undefined;
  } catch {
    return undefined;
  }
}
