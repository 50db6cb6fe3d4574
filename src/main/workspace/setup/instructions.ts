// Which instruction files count, and in what order: the user's first, and those nearest to the work last.
import { existsSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import { isFolder, isWithin } from '../../disk/folders.ts';
import { realPathSoFar } from '../../disk/real-path.ts';
import { splitFrontMatter } from './front-matter.ts';
import { foldersBetween, type ProjectLayout, type UserFolders } from './layout.ts';
import { mentionsIn, withoutComments } from './markdown.ts';
import type { Bounds, Found, SetupFiles } from './setup-files.ts';

/** As for Claude Code. */
const MOST_HOPS = 4;
const LOCAL = 'CLAUDE.local.md';

/** Otherwise a CLAUDE.md beside an AGENTS.md is taken to say the same again. */
const buildsOnAgents = (text: string) => mentionsIn(text).some((path) => basename(path) === 'AGENTS.md');

export interface Instructions {
  /** As the agent knows it. */
  path: string;
  text: string;
  /** It was not written to be sent, whatever a link to it is called. */
  mayHoldKeys: boolean;
}

/** A rule with `paths`, which counts once the agent works on a file that matches. */
export interface ScopedRule {
  file: Found;
  /** Where its globs start, as the agent knows it. */
  folder: string;
  globs: string[];
}

const clewsFileOf = ({ clewFolder }: UserFolders) => join(clewFolder, 'AGENTS.md');

/** The files in which other agents find the user's instructions by themselves. */
export const userFilesOf = ({ claudeFolder, codexFolder }: UserFolders) => ({
  claude: [join(claudeFolder, 'CLAUDE.md')],
  codex: [join(codexFolder, 'AGENTS.override.md'), join(codexFolder, 'AGENTS.md')],
});

export class InstructionReader {
  readonly found: Instructions[] = [];
  readonly scoped: ScopedRule[] = [];
  /** Each file counts once, however many names and imports lead to it. */
  readonly seen: Set<string>;
  readonly #files: SetupFiles;

  constructor(files: SetupFiles, seen: Iterable<string> = []) {
    this.#files = files;
    this.seen = new Set(seen);
  }

  /** All that holds from the start. */
  async readOpening(): Promise<this> {
    const { user, project } = this.#files;
    if (user) await this.#readUsers(user);
    if (user && project) await this.#readAbove(user, project);
    if (project) for (const folder of project.folders) await this.#readFolder(project, folder);
    return this;
  }

  /** Those in Clew's home, which no other agent finds. */
  async readClews(user: UserFolders): Promise<void> {
    await this.#read(clewsFileOf(user), null);
  }

  /** What holds for these files and folders of the project, besides. */
  async readFor(paths: string[], scoped: ScopedRule[]): Promise<this> {
    const { project } = this.#files;
    if (!project) return this;
    const own = paths.filter((path) => !relative(project.root, path).split(sep).includes('node_modules'));
    const folders = own.map((path) => (isFolder(path) ? path : dirname(path)));
    for (const folder of new Set(folders.flatMap((each) => foldersBetween(project.root, each))))
      if (!project.folders.includes(folder)) await this.#readFolder(project, folder);

    for (const rule of [...scoped, ...this.scoped])
      if (await this.#applies(rule, own)) await this.#readRule(rule.file);
    return this;
  }

  async #applies({ file, folder, globs }: ScopedRule, paths: string[]): Promise<boolean> {
    const { matchesAny } = await import('./match-globs.ts');
    const names = paths
      .filter((path) => isWithin(folder, path))
      .map((path) => relative(folder, path).replaceAll(sep, '/'));
    try {
      return matchesAny(globs.filter(Boolean), names);
    } catch {
      this.#files.skip(file.path, 'Its paths are too long or too intricate to match.');
      return false;
    }
  }

  async #readUsers(user: UserFolders): Promise<void> {
    // Even an empty one, which is how the user keeps the others from being sent.
    if (existsSync(clewsFileOf(user))) return this.readClews(user);
    const { claude, codex } = userFilesOf(user);
    for (const path of [...claude, ...codex]) if (await this.#read(path, null)) break;
    await this.#readRules(join(user.claudeFolder, 'rules'), null, this.#files.project?.folders.at(-1));
  }

  /** Claude Code also looks above a repository. Outside the user's home, anybody may have written there. */
  async #readAbove({ userHome }: UserFolders, { originalRoot }: ProjectLayout): Promise<void> {
    const home = realPathSoFar(userHome);
    if (!isWithin(home, originalRoot)) return;
    for (const folder of [home, ...foldersBetween(home, originalRoot)].slice(0, -1))
      for (const name of ['CLAUDE.md', LOCAL]) await this.#read(join(folder, name), [folder]);
  }

  async #readFolder(project: ProjectLayout, folder: string): Promise<void> {
    const { bounds } = project;
    const hasAgents =
      (await this.#read(join(folder, 'AGENTS.override.md'), bounds)) ||
      (await this.#read(join(folder, 'AGENTS.md'), bounds));
    for (const holder of [folder, join(folder, '.claude')])
      await this.#read(join(holder, 'CLAUDE.md'), bounds, hasAgents ? buildsOnAgents : undefined);
    await this.#readRules(join(folder, '.claude', 'rules'), bounds, folder);
    if (!this.#files.user) return;
    const local = join(folder, LOCAL);
    await this.#read(existsSync(local) ? local : project.inOriginal(local), bounds);
  }

  async #readRules(path: string, bounds: Bounds, folder: string | undefined): Promise<void> {
    for (const { file } of this.#files.markdownIn(path, bounds)) {
      const rule = await this.#files.read(file, splitFrontMatter);
      const globs = rule?.fields.paths ?? [];
      if (rule && globs.length === 0) await this.#add(file, rule.body);
      else if (rule && folder !== undefined)
        this.scoped.push({ file, folder: this.#files.shown(folder), globs });
    }
  }

  async #readRule(earlier: Found): Promise<void> {
    const file = this.#files.find(earlier.path, earlier.bounds);
    const rule = file && (await this.#files.read(file, splitFrontMatter));
    if (file && rule) await this.#add(file, rule.body);
  }

  /** False if it says nothing. */
  async #read(path: string, bounds: Bounds, counts?: (text: string) => boolean): Promise<boolean> {
    const file = this.#files.find(path, bounds);
    const text = file && (await this.#files.read(file, String));
    return !!file && !!text && counts?.(text) !== false && this.#add(file, text);
  }

  async #add(file: Found, whole: string, hops = 0): Promise<boolean> {
    const files = this.#files;
    const isMarkdown = hops === 0 || /\.(md|txt)$|[\\/][^.]+$/i.test(file.path);
    const text = (isMarkdown ? withoutComments(whole) : whole).trim();
    if (text === '') return false;
    if (this.seen.has(files.shown(file.real))) return true;
    this.seen.add(files.shown(file.real));
    this.found.push({ path: files.shown(file.path), text, mayHoldKeys: !/\.md$/i.test(file.real) });

    for (const mention of isMarkdown ? new Set(mentionsIn(text)) : []) {
      const imported = files.findMentioned(mention, dirname(file.real), file.bounds);
      if (!imported || this.seen.has(files.shown(imported.real))) continue;
      if (hops === MOST_HOPS) files.skip(imported.path, `It is more than ${MOST_HOPS} imports away.`);
      else await this.#add(imported, (await files.read(imported, String)) ?? '', hops + 1);
    }
    return true;
  }
}
