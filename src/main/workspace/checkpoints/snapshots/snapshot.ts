// A snapshot is a git tree, and a manifest of what a tree cannot hold. Stored, it is a parentless commit
// whose message is the manifest.
import { z } from 'zod';
import { ClewError } from '../../../../shared/errors.ts';
import { CommitId } from '../../../../shared/ids.ts';
import { parseInput, parseJson } from '../../../../shared/parse.ts';
import { firstLine } from '../../git/run-git.ts';
import { readObjects } from './objects.ts';
import { toPath } from '../../git/paths.ts';
import type { CheckpointStore } from './store.ts';

/** Stored as pairs, since a file may be named __proto__. */
export const byPath = <T>(value: z.ZodType<T>) =>
  z.array(z.tuple([z.string(), value])).transform((pairs) => new Map(pairs));

export const stringifyWithMaps = (value: unknown): string =>
  JSON.stringify(value, (_, item: unknown) => (item instanceof Map ? [...item] : item));

/** Enough about something that is not captured to tell that it has moved or changed. */
const Trace = z.object({ identity: z.string(), state: z.string() });
export type Trace = z.infer<typeof Trace>;

const SkipReason = z.enum(['too_large', 'unreadable', 'special']);
export type SkipReason = z.infer<typeof SkipReason>;

const Manifest = z.object({
  version: z.literal(1),
  head: z.string(),
  /** Permissions of the files whose mode is not the store's usual one. */
  modes: byPath(z.int()),
  /** Every folder, with its permissions. */
  folders: byPath(z.int()),
  /** Each nested .git, with its identity. */
  repositories: byPath(z.string()),
  /** The topmost ignored paths. */
  ignored: byPath(Trace),
  skipped: byPath(Trace.extend({ reason: SkipReason })),
});
export type Manifest = z.infer<typeof Manifest>;

export interface Snapshot {
  tree: string;
  manifest: Manifest;
}

export async function commitSnapshot(
  store: CheckpointStore,
  { tree, manifest }: Snapshot,
  subject: string,
  at: Date,
): Promise<string> {
  const date = `@${Math.floor(at.getTime() / 1000)} +0000`;
  const output = await store.git(['commit-tree', tree], {
    input: toPath(`${subject}\n\n${stringifyWithMaps(manifest)}\n`),
    env: { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date },
  });
  return firstLine(output);
}

export const noLongerKept = (): ClewError => new ClewError('not_found', 'That checkpoint is no longer kept.');

/** Reads the commits in one call, and returns a look-up that fails for any that is gone. */
export async function readSnapshots(
  store: CheckpointStore,
  commits: string[],
): Promise<(commit: string) => Snapshot> {
  const objects = await readObjects(store, parseInput(z.array(CommitId), commits));
  return (commit) => {
    const text = objects.get(commit)?.toString();
    if (text === undefined) throw noLongerKept();
    const tree = /^tree (\w+)/.exec(text)?.[1];
    const manifest = parseJson(Manifest, text.slice(text.lastIndexOf('\n\n')));
    if (!tree || !manifest)
      throw new ClewError('damaged', 'This version of Clew cannot read that checkpoint.');
    return { tree, manifest };
  };
}
