// A repository's globs become regular expressions, and one like `*a*a*a*a*a*a*a*b` can run for years.
import { createContext, runInContext } from 'node:vm';
import picomatch from 'picomatch';

const MOST_MS = 500;

/** Only a script can be interrupted. */
const scope = createContext();

/** Throws for globs that are malformed or take too long. */
export function matchesAny(globs: string[], paths: string[]): boolean {
  const matches = picomatch(globs, { dot: true });
  scope.test = () => paths.some((path) => matches(path));
  return runInContext('test()', scope, { timeout: MOST_MS }) === true;
}
