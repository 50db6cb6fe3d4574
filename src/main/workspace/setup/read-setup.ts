// Reads set-up for a place, going outside its repository only as far as the user has trusted.
import type { RepositoryContent } from '../../../shared/approval.ts';
import type { Place } from '../../../shared/log/place.ts';
import { realPathSoFar } from '../../disk/real-path.ts';
import { ruleSources, type RuleStores } from '../policy/rule-sources.ts';
import { ProjectLayout, type UserFolders } from './layout.ts';
import { SetupFiles, type Surroundings } from './setup-files.ts';

export type SetupStores = RuleStores & UserFolders & { ownFolders: string[] };

export type Trust = (what: RepositoryContent) => boolean | Promise<boolean>;

export function surroundingsOf(
  stores: SetupStores,
  place: Place,
  { readable = place.folder, remote = false } = {},
): Surroundings {
  const sources = ruleSources(stores, place).filter(({ inRepository }) => inRepository || !remote);
  const malformed = sources.some(({ scope, problem, broken }) => scope !== null && (problem ?? broken[0]));
  return {
    user: remote ? null : stores,
    project:
      place.project === null ? null : new ProjectLayout(place.project, place, readable, stores.userHome),
    ownFolders: stores.ownFolders.map(realPathSoFar),
    rules: malformed
      ? null
      : sources.flatMap(({ parsed }) => parsed).filter(({ verdict }) => verdict !== 'allow'),
  };
}

/** All that a reading finds outside is one question. What is trusted may lead further, which is another. */
export async function readSetup<T>(
  surroundings: Surroundings,
  trust: Trust,
  read: (files: SetupFiles) => Promise<T>,
): Promise<{ value: T; problems: string[] }> {
  for (const trusted: string[] = []; ;) {
    const files = new SetupFiles(surroundings, trusted);
    const value = await read(files);
    const outside = [...files.outside].sort();
    const source = files.shown(surroundings.project?.root ?? '');
    if (
      outside.length > 0 &&
      (await trust({ name: 'Use of outside files', source, content: outside.join('\n') }))
    ) {
      trusted.push(...outside);
      continue;
    }
    const untrusted = outside.map(
      (path) => `${path} is skipped. It is outside the repository, which has not been trusted to use it.`,
    );
    return { value, problems: [...files.problems, ...untrusted] };
  }
}
