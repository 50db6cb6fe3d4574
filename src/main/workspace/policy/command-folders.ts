// Where the parts of a command run, and so which files their words name.
import { join, resolve } from 'node:path';
import type { Paths } from './file-permission.ts';
import { runsOf } from './indirect-runs.ts';
import type { Policy } from './policy.ts';
import { programOf, type Invocation, type ShellWord } from './shell-command.ts';

const MOVES = new Set(['cd', 'pushd', 'popd']);
/** Each `cd` that may fail doubles them. */
const MOST_FOLDERS = 32;

export interface Whereabouts {
  folders: string[];
  /** It may also be somewhere that the command's text does not tell. */
  lost: boolean;
}

export function pathsOf({ text, value }: ShellWord, folder: string, { home, realPath }: Policy): Paths {
  const name = value ?? text;
  // Another user's `~name` is somewhere beside the home, and so outside the workspace.
  const path = !text.startsWith('~')
    ? name
    : /^~(\/|$)/.test(name)
      ? home + name.slice(1)
      : join(home, '..', name);
  // The system follows a link before it takes the `..` after it, and bash's `cd` does not.
  const real = realPath(resolve(path) === resolve(folder, path) ? path : `${folder}/${path}`);
  return [real, resolve(folder, path)];
}

export function anyOf(places: Whereabouts[]): Whereabouts {
  const folders = [...new Set(places.flatMap((place) => place.folders))];
  const lost = folders.length > MOST_FOLDERS || places.some((place) => place.lost);
  return { folders: folders.slice(0, MOST_FOLDERS), lost };
}

function afterMove(from: Whereabouts, words: ShellWord[], policy: Policy): Whereabouts {
  const target = words.slice(1).findLast(({ value }) => !/^-[-LPe@]+$/.test(value ?? ''));
  if (!target && programOf(words) === 'cd') return { folders: [policy.home], lost: false };
  if (!target?.value || /^[-+]/.test(target.value)) return { ...from, lost: true };
  return anyOf([{ ...from, folders: from.folders.flatMap((folder) => pathsOf(target, folder, policy)) }]);
}

/** Each invocation, with where it may run. */
export function located(invocations: Invocation[], folder: string, policy: Policy) {
  const mayMove = (from: Whereabouts, words: ShellWord[]) => anyOf([from, afterMove(from, words, policy)]);
  const isMove = (words: ShellWord[]) => MOVES.has(programOf(words));
  let now: Whereabouts = { folders: [folder], lost: false };
  return invocations.map((invocation) => {
    const { words, mustSucceed } = invocation;
    const runs = runsOf({ invocations: [invocation], inputs: [], outputs: [], opaque: false });
    // As in `sh -c 'cd a; cat b'`.
    if (!isMove(words)) now = runs.candidates.filter(isMove).reduce(mayMove, now);
    const where = now;
    const isSure = mustSucceed && words[0]?.value === 'cd';
    if (isMove(words)) now = isSure ? afterMove(now, words, policy) : mayMove(now, words);
    return { invocation, runs, where };
  });
}
