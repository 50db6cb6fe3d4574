// A snapshot is a git tree, and a manifest of what a tree cannot hold.
import type { Stats } from 'node:fs';
import { z } from 'zod';
import { covers, identityOf, type Path } from '../../git/paths.ts';

/** Stored as pairs, since a file may be named __proto__. */
export const byPath = <T>(value: z.ZodType<T>) =>
  z.array(z.tuple([z.string(), value])).transform((pairs) => new Map(pairs));

export const stringifyWithMaps = (value: unknown): string =>
  JSON.stringify(value, (_, item: unknown) => (item instanceof Map ? [...item] : item));

/** Enough about something that is not captured to tell that it has moved or changed. */
const Trace = z.object({ identity: z.string(), state: z.string() });
export type Trace = z.infer<typeof Trace>;

export const traceOf = (stats: Stats): Trace => ({
  identity: identityOf(stats),
  state: `${stats.size}:${stats.mtimeMs}`,
});

const SkipReason = z.enum(['too_large', 'unreadable', 'special']);
export type SkipReason = z.infer<typeof SkipReason>;

/** The parts of a manifest that grow with the project. Snapshots share them, so none may be changed. */
export const Tables = z.object({
  /** Permissions of the files whose mode is not the store's usual one. */
  modes: byPath(z.int()),
  /** Every folder, with its permissions. The root is missing if the project folder was gone. */
  folders: byPath(z.int()),
  /** Each nested .git, with its identity. */
  repositories: byPath(z.string()),
  /** The topmost ignored paths. Format 1 does not say which are folders. */
  ignored: byPath(Trace.extend({ folder: z.literal(true).optional() })),
  skipped: byPath(Trace.extend({ reason: SkipReason })),
});
export type Tables = z.infer<typeof Tables>;

/** The state of each ignored folder that was small enough to list, and of all that is in it. */
export const IgnoredContents = byPath(z.string());
export type IgnoredContents = z.infer<typeof IgnoredContents>;

/** Why a snapshot holds only the paths that were asked for. */
export const PartialReason = z.enum(['too_large', 'home']);
export type PartialReason = z.infer<typeof PartialReason>;

export interface Manifest extends Tables {
  /** The user's commit and branch, or '' if there is none. */
  head: string;
  /** In a stored snapshot, the blob that has them: they are large, and seldom wanted. */
  ignoredContents: IgnoredContents | string;
  partial: PartialReason | null;
  /** In a partial snapshot, the paths that were asked for, present or not. */
  covered: Set<Path>;
}

export interface Snapshot {
  tree: string;
  manifest: Manifest;
}

export interface Scan extends Snapshot {
  /** Those of the ignored paths that no rule ignores. */
  spared: Path[];
}

export const emptyManifest = (): Manifest => ({
  head: '',
  modes: new Map(),
  folders: new Map(),
  repositories: new Map(),
  ignored: new Map(),
  skipped: new Map(),
  ignoredContents: new Map(),
  partial: null,
  covered: new Set(),
});

/** False if the snapshot is partial and says nothing of the path, not even that it was absent. */
export const knows = ({ partial, covered }: Manifest, path: Path): boolean => !partial || covered.has(path);

export const leavesOut = ({ manifest }: Snapshot, path: Path): boolean =>
  !knows(manifest, path) || covers(manifest.ignored, path) || covers(manifest.skipped, path);
