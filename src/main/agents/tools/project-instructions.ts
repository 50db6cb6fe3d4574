import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { KIB } from '../../../shared/limits.ts';
import { clipText } from '../../store/blobs/stored-text.ts';
import { asTextFile, readProjectFile } from './project-file.ts';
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
export async function projectInstructions(project: string, excluded: string[]): Promise<string[]> {
  const folders = foldersDownTo(project);
  const repository = await Workspace.open(project, folders[0] ?? project, excluded);
  const read = async (path: string) => {
    const bytes = await readProjectFile(await repository.resolve(path), path);
    return (
      bytes &&
      `Follow these instructions, from ${path}:\n\n${clipText(asTextFile(bytes, path).text, FILE_BYTES)}`
    );
  };
  const found = await Promise.all(
    folders.map(async (folder) => {
      const texts = await Promise.all(NAMES.map((name) => read(join(folder, name)).catch(() => undefined)));
      return texts.find((text) => text !== undefined) ?? [];
    }),
  );
  return found.flat();
}
