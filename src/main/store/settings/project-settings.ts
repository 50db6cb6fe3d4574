// What the user has set for each project. It is in Clew's home, where no repository can write it.
import { join } from 'node:path';
import { z } from 'zod';
import { RepositoryContent } from '../../../shared/approval.ts';
import { RuleLists, type Trust } from '../../../shared/permissions.ts';
import { WorktreeSettings } from '../../../shared/worktree.ts';
import { sha256 } from '../../disk/sha256.ts';
import { EditableFile } from './editable-file.ts';

const Project = z.looseObject({
  permissions: RuleLists.prefault({}),
  /** Digests of what the user has trusted in its repository. */
  trusted: z.array(z.string()).default([]),
  /** The same of what the user has declined to trust, and is not to be asked about again. */
  refused: z.array(z.string()).optional(),
  /** What was trusted in a turn and has no settings page of its own, so that the trust can be taken back. */
  trusted_content: z.array(RepositoryContent).optional(),
  worktree: WorktreeSettings.loose().optional(),
});
export type Project = z.infer<typeof Project>;

const Projects = z.record(z.string(), Project);

/** Not of its path, so that it holds in the project's worktrees too. */
const digestOf = ({ name, content }: RepositoryContent) => sha256(JSON.stringify([name, content]));

export const isTrusted = (trusted: string[], what: RepositoryContent): boolean =>
  trusted.includes(digestOf(what));

export const withTrust = (trusted: string[], what: RepositoryContent, given = true): string[] => [
  ...trusted.filter((digest) => digest !== digestOf(what)),
  ...(given ? [digestOf(what)] : []),
];

const deciding = (
  { trusted, refused = [], trusted_content }: Project,
  what: RepositoryContent,
  given: boolean,
) => ({
  trusted: withTrust(trusted, what, given),
  refused: withTrust(refused, what, !given),
  trusted_content: trusted_content?.filter((each) => digestOf(each) !== digestOf(what)),
});

export class ProjectSettings {
  readonly path: string;
  readonly #file: EditableFile<z.infer<typeof Projects>>;

  constructor(home: string, lock: string) {
    this.path = join(home, 'projects.json');
    this.#file = new EditableFile(this.path, lock, Projects, () => ({}));
  }

  /** Fails as `damaged`, naming the fault. */
  read(project: string): Project {
    return this.#file.read()[project] ?? Project.parse({});
  }

  update(project: string, change: (settings: Project) => Partial<Project>): Promise<void> {
    return this.#file.change((projects) => {
      const settings = projects[project] ?? Project.parse({});
      return { ...projects, [project]: { ...settings, ...change(settings) } };
    });
  }

  trust(project: string, what: RepositoryContent, given = true): Promise<void> {
    return this.update(project, (settings) => deciding(settings, what, given));
  }

  trustAndList(project: string, { name, source, content }: RepositoryContent): Promise<void> {
    const what = { name, source, content };
    return this.update(project, (settings) => {
      const decided = deciding(settings, what, true);
      return { ...decided, trusted_content: [...(decided.trusted_content ?? []), what] };
    });
  }

  listTrusted(project: string): RepositoryContent[] {
    const { trusted, trusted_content = [] } = this.read(project);
    return trusted_content.filter((what) => isTrusted(trusted, what));
  }

  trustIn(project: string, what: RepositoryContent): Trust {
    const { trusted, refused = [] } = this.read(project);
    if (isTrusted(trusted, what)) return 'trusted';
    return refused.includes(digestOf(what)) ? 'refused' : 'undecided';
  }
}
