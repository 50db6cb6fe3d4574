import { existsSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { messageOf } from '../../../shared/errors.ts';
import { KIB } from '../../../shared/limits.ts';
import { clipText } from '../../store/blobs/stored-text.ts';
import { readProjectFile } from './project-file.ts';
import { TextFile } from './text-file.ts';
import { Workspace } from '../../workspace/workspace.ts';

const NAMES = ['AGENTS.md', 'CLAUDE.md'];
const FILE_BYTES = 64 * KIB;

/** From the repository's root down to the project, or the project alone outside a repository. */
function foldersDownTo(project: string): string[] {
  const folders = [];
  for (let folder = project; ; folder = dirname(folder)) {
    folders.unshift(folder);
    if (existsSync(join(folder, '.git'))) return folders;
    if (dirname(folder) === folder) return [project];
  }
}

/** Each folder's AGENTS.md, or else its CLAUDE.md. One that links out of the repository is not read. */
export async function projectInstructions(
  project: string,
  excluded: string[],
  /** Where to read them, if the project is a copy of this that is still being made. */
  original = project,
): Promise<{ instructions: string[]; problems: string[] }> {
  const folders = foldersDownTo(original);
  const repository = await Workspace.open(original, { root: folders[0] ?? original, excluded });
  const read = async (path: string) => {
    const bytes = await readProjectFile(await repository.resolve(path), path);
    return (
      bytes &&
      `Follow these instructions, from ${join(project, relative(original, path))}:\n\n${clipText(new TextFile(bytes, path).text, FILE_BYTES)}`
    );
  };
  const problems: string[] = [];
  const instructions: string[] = [];
  for (const folder of folders) {
    for (const path of NAMES.map((name) => join(folder, name))) {
      const text = await read(path).catch((error: unknown) => {
        problems.push(`The instructions in ${path} are not followed. ${messageOf(error)}`);
      });
      if (!text) continue;
      instructions.push(text);
      break;
    }
  }
  return { instructions, problems };
}
