// The files that rules name, as paths: a sandbox mounts paths, and knows no patterns.
import { resolve } from 'node:path';
import { isWithin } from '../../disk/folders.ts';
import { ripgrep } from '../processes/ripgrep.ts';
import { restrictingRules } from './file-permission.ts';
import type { PathPattern } from './path-pattern.ts';
import type { Policy } from './policy.ts';
import { rulesAbout } from './rule.ts';

export interface RuledPaths {
  writable: string[];
  unreadable: string[];
  readOnly: string[];
}

/** What searches have found, by their arguments. They may be kept for as long as no file is added. */
export type Walks = Map<string, string[]>;

/** Only those that exist, but for what is writable. */
export async function ruledPaths(policy: Policy, signal: AbortSignal, walks: Walks): Promise<RuledPaths> {
  const restricted = async (about: 'read' | 'edit') => {
    const rules = restrictingRules(policy, about).filter((rule) => rule.about === about);
    return (
      await expand(
        rules.flatMap(({ path }) => path ?? []),
        policy,
        signal,
        walks,
      )
    ).filter(policy.exists);
  };
  const [unreadable, readOnly] = await Promise.all([restricted('read'), restricted('edit')]);
  const allowed = rulesAbout(policy.rules, 'edit').flatMap(({ verdict, path }) =>
    verdict === 'allow' && path?.glob === null && path.base !== policy.folder ? path.base : [],
  );
  const granted = policy.grants.flatMap(({ kind, target }) =>
    kind === 'write' ? resolve(policy.folder, target) : [],
  );
  return { writable: [...allowed, ...granted], unreadable, readOnly };
}

/** A pattern that starts at the home or above it is looked for in the project only, as the walk would have no end. */
async function expand(
  patterns: PathPattern[],
  { folder, home }: Policy,
  signal: AbortSignal,
  walks: Walks,
): Promise<string[]> {
  const paths = patterns.flatMap(({ base, glob }) => (glob === null ? base : []));
  const globs = patterns.filter(({ glob }) => glob !== null);
  for (const [root, under] of Map.groupBy(globs, ({ base }) => (isWithin(base, home) ? folder : base))) {
    const names = under.map(({ glob }) => glob?.split('/').at(-1) ?? '');
    const only = names.flatMap((name) => ['--iglob', name, '--iglob', `**/${name}/**`]);
    const args = [
      '--files',
      '--null',
      '--hidden',
      '--no-ignore',
      ...only,
      '--glob',
      '!{.git,node_modules}',
      '--',
      root,
    ];
    const key = args.join('\0');
    const files =
      walks.get(key) ?? (await Array.fromAsync(ripgrep(args, { signal, separator: '\0' }))).flat();
    walks.set(key, files);
    for (const file of files) if (under.some((pattern) => pattern.matches(file))) paths.push(file);
  }
  return paths;
}
