// The skills and Markdown commands of a place, by name. Their bodies are read only when one is used.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { oneLine } from '../../../shared/text.ts';
import { stampOf } from '../git/paths.ts';
import { splitFrontMatter, type Fields } from './front-matter.ts';
import type { Bounds, Found, SetupFiles } from './setup-files.ts';

const SKILL_FILE = 'SKILL.md';
/** Skills may be sorted into folders. */
const MOST_DEPTH = 3;
/** The Agent Skills specification's limit. */
const DESCRIPTION_CHARACTERS = 1024;
const MOST_REMEMBERED = 5000;

const LISTED: (keyof Fields)[] = [
  'name',
  'description',
  'when_to_use',
  'argument-hint',
  'disable-model-invocation',
  'user-invocable',
];

export interface Template {
  name: string;
  /** A skill answers both to its folder's name and to the one in its front matter. */
  alias: string;
  /** A `prompt` is Codex's kind of command. */
  kind: 'skill' | 'command' | 'prompt';
  file: Found;
  description: string;
  fields: Fields;
}

type Header = Pick<Template, 'description' | 'fields'>;

/** Front matter by real path. Each use checks it against the file's inode, size and times, so it is never stale. */
export type Headers = Map<string, Header & { stamp: string }>;

interface Shelf {
  kind: Template['kind'];
  path: string;
  bounds: Bounds;
  /** Claude Code calls a skill by its folder, and Codex by its front matter. */
  goesByFolder?: true;
}

/** The first to have a name keeps it. In Claude Code the user's skill beats a project's, and any skill a command. */
function shelvesOf({ user, project }: SetupFiles): Shelf[] {
  if (!user) return [];
  const own = (kind: Shelf['kind'], ...names: string[]): Shelf => ({
    kind,
    path: join(...names),
    bounds: null,
  });
  const nearestFirst = project?.folders.toReversed() ?? [];
  const folders = new Set([
    ...nearestFirst,
    ...nearestFirst.map((folder) => project?.inOriginal(folder) ?? folder),
  ]);
  folders.delete(user.userHome);
  const projects = (kind: Shelf['kind'], ...names: string[]): Shelf[] =>
    [...folders].map((folder) => ({ kind, path: join(folder, ...names), bounds: project?.bounds ?? [] }));
  const byFolder = (shelf: Shelf): Shelf => ({ ...shelf, goesByFolder: true });
  return [
    byFolder(own('skill', user.claudeFolder, 'skills')),
    ...projects('skill', '.agents', 'skills'),
    ...projects('skill', '.claude', 'skills').map(byFolder),
    own('skill', user.userHome, '.agents', 'skills'),
    own('skill', user.codexFolder, 'skills'),
    ...projects('command', '.claude', 'commands'),
    own('command', user.clewFolder, 'commands'),
    own('command', user.claudeFolder, 'commands'),
    own('prompt', user.codexFolder, 'prompts'),
  ];
}

interface Candidate {
  file: Found;
  name: string;
}

/** `visited` keeps links that lead in a circle from multiplying the work. */
function skillsIn(
  files: SetupFiles,
  shelf: Found | undefined,
  visited = new Set<string>(),
  depth = 1,
): Candidate[] {
  if (!shelf || visited.has(shelf.real)) return [];
  visited.add(shelf.real);
  return files.list(shelf).flatMap((name) => {
    const folder = files.findIn(shelf, name);
    if (!folder?.stats.isDirectory()) return [];
    const file = files.findIn(folder, SKILL_FILE);
    if (file) return { file, name };
    const isGroup = depth < MOST_DEPTH && !existsSync(join(folder.real, SKILL_FILE));
    return isGroup ? skillsIn(files, folder, visited, depth + 1) : [];
  });
}

function candidatesOn(files: SetupFiles, { kind, path, bounds }: Shelf): Candidate[] {
  if (kind === 'skill') return skillsIn(files, files.find(path, bounds));
  const namespace = kind === 'prompt' ? ['prompts'] : [];
  return files
    .markdownIn(path, bounds)
    .map(({ file, names }) => ({ file, name: [...namespace, ...names].join(':').slice(0, -'.md'.length) }));
}

async function parseHeader(text: string): Promise<Header> {
  const { fields, body } = await splitFrontMatter(text, LISTED);
  const { description = /[^#\s].*/.exec(body)?.[0], when_to_use = '' } = fields;
  if (description === undefined) throw new Error('It is empty.');
  return { fields, description: oneLine(`${description} ${when_to_use}`.trim(), DESCRIPTION_CHARACTERS) };
}

function namesOf({ kind, goesByFolder }: Shelf, byPath: string, given = ''): [name: string, alias: string] {
  const declared = kind === 'skill' && /^[^\s/\\]{1,64}$/.test(given) ? given : byPath;
  return goesByFolder ? [byPath, declared] : [declared, byPath];
}

export async function readCatalog(files: SetupFiles, headers: Headers): Promise<Map<string, Template>> {
  const now = Date.now();
  if (headers.size > MOST_REMEMBERED) headers.clear();
  const catalog = new Map<string, Template>();
  for (const shelf of shelvesOf(files)) {
    for (const { file, name: byPath } of candidatesOn(files, shelf)) {
      const stamp = stampOf(file.stats, now);
      const known = headers.get(file.real);
      const header = known?.stamp === stamp ? known : await files.read(file, parseHeader);
      if (!header) continue;
      const { description, fields } = header;
      if (stamp !== null && header !== known) headers.set(file.real, { ...header, stamp });
      const [name, alias] = namesOf(shelf, byPath.replace(/\s+/g, '-'), fields.name);
      if (!catalog.has(name)) catalog.set(name, { name, alias, kind: shelf.kind, file, description, fields });
    }
  }
  return catalog;
}

export const isUserInvocable = ({ fields }: Template): boolean => fields['user-invocable'] !== false;

export const isModelInvocable = ({ kind, fields }: Template): boolean =>
  kind === 'skill' && fields['disable-model-invocation'] !== true;

/** What `/name` stands for. The namespace may be left out where that leaves no doubt. */
export function typedAs(catalog: Map<string, Template>, name: string): Template | undefined {
  const exact = catalog.get(name);
  if (exact && isUserInvocable(exact)) return exact;
  const [only, other] = catalog
    .values()
    .filter((each) => (each.alias === name || each.name.endsWith(`:${name}`)) && isUserInvocable(each));
  return other ? undefined : only;
}
