// What stands in for a secret, and the rule that it never finds its way into a file or a command.
import { ClewError } from '../../../shared/errors.ts';

const NAME_CHARACTERS = 64;
const MASK = /\[masked secret: [\w .-]{1,64}\]/g;

export const maskFor = (name: string): string =>
  `[masked secret: ${name.replace(/[^\w .-]/g, '_').slice(-NAME_CHARACTERS)}]`;

/** Fails if `text` holds a mask, unless `existing`, the file that it is for, has the same words already. */
export function refuseMasks(text: string, existing = ''): void {
  const mask = [...new Set(text.match(MASK))].find((found) => !existing.includes(found));
  if (mask === undefined) return;
  throw new ClewError(
    'invalid',
    `Nothing was done: ${mask} is not the real value, but stands for a secret that was hidden from you. ` +
      'Refer to the secret by its variable or file, edit around it, or read the file that holds it, unmasked.',
  );
}
