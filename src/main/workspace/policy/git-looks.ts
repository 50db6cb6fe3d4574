// Rewrites a command whose git was allowed because it only looks, so that this is all it does.
import { existsSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { writeAtomically } from '../../disk/atomic-write.ts';
import { isWithin } from '../../disk/folders.ts';
import { sha256 } from '../../disk/sha256.ts';
import { withoutHelpers } from '../git/without-helpers.ts';
import { restrictingRules } from './file-permission.ts';
import type { GitLook, Policy } from './policy.ts';
import { NOT_SECRET, SECRET_FILES } from './secret-patterns.ts';
import { parseCommand } from './shell-command.ts';

/** `cacheFolder` keeps the file of attributes that the command refers to. */
export async function confineGit(
  text: string,
  looks: GitLook[],
  policy: Policy,
  cacheFolder: string,
): Promise<string> {
  const attributes = await attributesFile(policy, cacheFolder);
  const { invocations } = parseCommand(text);
  let confined = text;
  // From the last, so that the places of the others stay true.
  for (const [index, same] of [...Map.groupBy(looks, ({ invocation }) => invocation)].reverse()) {
    const words = invocations[index]?.words ?? [];
    const [git, subcommand] = [words[0], words[same[0]?.subcommand ?? 0]];
    if (!git || !subcommand) throw new Error('The command is not the one that was allowed.');
    const folders = same.map(({ folder }) => folder);
    const { before, after } = await withoutHelpers(subcommand.value ?? '', folders, attributes);
    const end = subcommand.start + subcommand.text.length;
    confined =
      confined.slice(0, git.start) + before + confined.slice(git.start, end) + after + confined.slice(end);
  }
  return confined;
}

/** Has git take the files that may not be read for binary, so that a diff names them and shows none of their lines. */
async function attributesFile(policy: Policy, cacheFolder: string): Promise<string> {
  const ruled = restrictingRules(policy, 'read').flatMap(({ path }) => {
    if (!path || (path.glob === null && isWithin(path.base, policy.folder))) return '*';
    const inside = isWithin(policy.folder, path.base)
      ? relative(policy.folder, path.base).replaceAll(sep, '/')
      : '';
    const pattern = (inside + (path.glob ?? '')).replace(/^\//, '');
    return pattern === '' ? [] : [pattern, `${pattern}/**`];
  });
  const lines = (patterns: readonly string[], attribute: string) =>
    patterns.map((pattern) => `${JSON.stringify(`**/${pattern}`)} ${attribute}\n`);
  const content = [
    ...lines(SECRET_FILES, '-diff'),
    ...lines(NOT_SECRET, '!diff'),
    ...lines(ruled, '-diff'),
  ].join('');
  const path = join(cacheFolder, `git-attributes-${sha256(content).slice(0, 16)}`);
  if (!existsSync(path)) await writeAtomically(path, content);
  return path;
}
