// Which files a search covers, and telling the model which it left out.
import { stat } from 'node:fs/promises';
import { relative, sep } from 'node:path';
import picomatch from 'picomatch';
import { ClewError } from '../../../shared/errors.ts';
import { ignoreMissing } from '../../disk/fs-errors.ts';
import { TimeSlice } from '../../disk/time-slice.ts';
import { ripgrep } from '../../workspace/processes/ripgrep.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { Control } from '../gate.ts';

const MOST_NAMED = 10;
const REASONS = {
  refused: 'as reading them needs permission',
  binary: 'as they are not text',
  unreadable: 'as they cannot be opened',
};

export interface Scope {
  workspace: Workspace;
  control: Pick<Control, 'signal' | 'mayRead' | 'masker'>;
  skipped: Skipped;
}

export class Skipped {
  readonly #paths = new Map<keyof typeof REASONS, Set<string>>();

  add(reason: keyof typeof REASONS, path: string): void {
    this.#paths.set(reason, (this.#paths.get(reason) ?? new Set<string>()).add(path));
  }

  notes(workspace: Workspace): string[] {
    return [...this.#paths].map(([reason, paths]) => {
      const names = [...paths].sort().slice(0, MOST_NAMED);
      const more = paths.size > names.length ? ` and ${paths.size - names.length} more` : '';
      return `[Left out, ${REASONS[reason]}: ${names.map((path) => workspace.name(path)).join(', ')}${more}]`;
    });
  }
}

/** Fails unless it is a folder or an ordinary file. */
export async function isFolderToSearch(real: string, given: string): Promise<boolean> {
  const stats = await stat(real).catch(ignoreMissing);
  if (stats?.isDirectory() || stats?.isFile()) return stats.isDirectory();
  throw new ClewError('not_found', `${given} is not a file or a folder.`);
}

/** As in .gitignore, a glob with no slash matches a name at any depth. It may start at the folder or the project. */
function globTest(glob: string, folder: string, workspace: Workspace): (path: string) => boolean {
  const negated = glob.startsWith('!');
  const bare = glob.slice(negated ? 1 : 0).replace(/(?<=.)\/$/, '');
  const pattern = bare.includes('/') ? bare.replace(/^\.?\//, '') : `**/${bare}`;
  const takesFolders = negated || glob.endsWith('/') || !bare.includes('*');
  const matches = picomatch([pattern, bare, ...(takesFolders ? [`${pattern}/**`] : [])], { dot: true });
  const names = (path: string) => (bare.includes('/') ? [workspace.name(path)] : []);
  return (path) =>
    [relative(folder, path), ...names(path)].some((name) => matches(name.replaceAll(sep, '/'))) !== negated;
}

/** Whether the model may be told of a path. One that it may not read is noted. */
export function admits({ workspace, control, skipped }: Scope, path: string): boolean {
  if (workspace.excludes(path)) return false;
  if (control.mayRead(path)) return true;
  skipped.add('refused', path);
  return false;
}

/** The files below a folder that git does not ignore, in order. The glob is not ripgrep's, which would lift those rules. */
export async function selectFiles(scope: Scope, folder: string, glob?: string): Promise<string[]> {
  const isWanted = glob ? globTest(glob, folder, scope.workspace) : () => true;
  const args = ['--files', '--null', '--hidden', '--no-require-git', '--glob', '!.git', '--', folder];
  const onUnreadable = (path: string) => scope.skipped.add('unreadable', path);
  const files: string[] = [];
  const slice = new TimeSlice();
  for await (const paths of ripgrep(args, { signal: scope.control.signal, separator: '\0', onUnreadable })) {
    for (const path of paths) {
      if (isWanted(path) && admits(scope, path)) files.push(path);
      if (slice.expired) await slice.yield();
    }
  }
  return files.sort();
}
