// HEAD's version of a file in the form that it has in the folder, so that the two compare byte for byte.
import { checkedOut, readConversions, type Conversion } from '../../git/conversions.ts';
import type { Path } from '../../git/paths.ts';
import type { Git } from '../../git/run-git.ts';
import type { GitEntry } from '../../git/status.ts';
import type { Entry } from '../snapshots/changes.ts';
import { impliedMode, LINK, treeModeOf } from '../snapshots/modes.ts';
import { copyObjects } from '../snapshots/objects.ts';
import type { ProjectTree } from '../snapshots/project-tree.ts';
import { contentsOf } from './content.ts';

export interface UserGit {
  git: Git;
  gitDirectory: string;
  objectsFolder: string;
}

export interface HeadFile {
  path: Path;
  head: GitEntry | null;
  /** The file in the folder, whose line endings and permissions the version takes where git would not record them. */
  now: Entry | null;
}

export interface HeadVersion {
  entry: Entry | null;
  /** A filter would have to run, so it is left as git stores it. */
  filtered: boolean;
}

/** The versions are put in the store. No filter runs. */
export async function headVersions(
  tree: ProjectTree,
  { git, objectsFolder }: UserGit,
  files: HeadFile[],
): Promise<Map<Path, HeadVersion>> {
  const committed = files.flatMap(({ head, ...file }) => (head ? { ...file, head } : []));
  const [conversions] = await Promise.all([
    readConversions(
      git,
      committed.filter(({ head }) => head.mode !== treeModeOf(LINK)).map(({ path }) => path),
    ),
    copyObjects(
      tree.store,
      committed.map(({ head }) => head.id),
      [objectsFolder],
    ),
  ]);
  const converted = await withCrlf(tree, committed, conversions);
  const usual = tree.store.describe().usual_mode;

  const versions = new Map<Path, HeadVersion>(
    files.map(({ path }) => [path, { entry: null, filtered: false }]),
  );
  for (const { path, head, now } of committed) {
    const { filter = false, rewrite = false } = conversions.get(path) ?? {};
    const id =
      rewrite && !filter
        ? await tree.storeBlob(await checkedOut(git, path, head.id))
        : (converted.get(path) ?? head.id);
    const recorded = parseInt(head.mode, 8);
    const mode =
      now && treeModeOf(now.mode) === head.mode
        ? now.mode
        : recorded === LINK
          ? LINK
          : impliedMode(usual, recorded);
    versions.set(path, { entry: { id, mode }, filtered: filter });
  }
  return versions;
}

/** By path, the blob with CRLF, where git has taken that out of a file which has it or would get it. */
async function withCrlf(
  tree: ProjectTree,
  files: (HeadFile & { head: GitEntry })[],
  conversions: Map<Path, Conversion>,
): Promise<Map<Path, string>> {
  const normalised = files.filter(
    ({ path }) => conversions.get(path)?.ending && !conversions.get(path)?.filter,
  );
  const havingCrlf = new Set<string>();
  for await (const { id, bytes } of contentsOf(
    tree.store,
    normalised.flatMap(({ now }) => now?.id ?? []),
  ))
    if (bytes?.includes('\r\n')) havingCrlf.add(id);
  const wanted = Map.groupBy(
    normalised.filter(({ path, now }) =>
      now ? havingCrlf.has(now.id) : conversions.get(path)?.ending === 'crlf',
    ),
    ({ head }) => head.id,
  );

  const converted = new Map<Path, string>();
  await tree.write(async (batch) => {
    for await (const { id, bytes } of contentsOf(tree.store, [...wanted.keys()])) {
      if (!bytes || bytes.includes(0) || bytes.includes('\r')) continue;
      const crlf = batch.add(
        'blob',
        Buffer.from(bytes.toString('latin1').replaceAll('\n', '\r\n'), 'latin1'),
      );
      for (const { path } of wanted.get(id) ?? []) converted.set(path, crlf);
    }
  });
  return converted;
}
