import { delimiter, isAbsolute, sep } from 'node:path';
import { ClewError } from '../../../shared/errors.ts';
import type { Environment } from '../../store/settings/providers.ts';
import { findProgram } from '../processes/find-program.ts';
import { isRebuildable } from './layout/rebuildable.ts';

/** The full paths of the programs that make a sandbox. */
export type SystemTools = Awaited<ReturnType<typeof findSystemTools>>;

export async function findSystemTools(env: Environment) {
  // These run before anything is confined, so none may come from a folder that commands fill.
  const PATH = (env.PATH ?? '')
    .split(delimiter)
    .filter(
      (folder) =>
        isAbsolute(folder) && !folder.split(sep).some((name) => name !== 'bin' && isRebuildable(name, true)),
    )
    .join(delimiter);
  async function find(name: string, from: string): Promise<string> {
    const path = await findProgram(name, { PATH });
    if (path !== null) return path;
    throw new ClewError(
      'not_found',
      `${name} was not found. Install the ${from} package, as with "sudo apt install ${from}".`,
    );
  }
  return {
    bwrap: await find('bwrap', 'bubblewrap'),
    nsenter: await find('nsenter', 'util-linux'),
    unshare: await find('unshare', 'util-linux'),
    setpriv: await find('setpriv', 'util-linux'),
    mount: await find('mount', 'mount'),
    env: await find('env', 'coreutils'),
  };
}
