// Stored, a snapshot is a commit of the project's files. Its message names a blob for each table of the manifest,
// so snapshots share the tables that did not change. Its parent is there only to keep those blobs reachable.
// In format 1, the message is the whole manifest.
import { z } from 'zod';
import { ClewError } from '../../../../shared/errors.ts';
import { CommitId } from '../../../../shared/ids.ts';
import { parseInput, parseJson, type Parser } from '../../../../shared/parse.ts';
import { encodeTree } from './file-tree.ts';
import {
  emptyManifest,
  IgnoredContents,
  type Manifest,
  PartialReason,
  type Snapshot,
  Tables,
} from './manifest.ts';
import type { ObjectBatch } from './object-batch.ts';
import { readObjects } from './objects.ts';
import type { CheckpointStore } from './store.ts';

const TABLES = Tables.keyof().options;

const Message = z.discriminatedUnion('version', [
  Tables.extend({ version: z.literal(1), head: z.string() }),
  z.object({
    version: z.literal(2),
    head: z.string(),
    partial: PartialReason.nullable(),
    covered: z.array(z.string()),
    blobs: z.record(z.enum([...TABLES, 'ignoredContents']), CommitId),
  }),
]);

/** The date is fixed so that the same files always make the same commit. */
const SIGNATURE = 'Clew <clew@localhost> 0 +0000';

function encodeCommit(tree: string, parent: string | null, message: string): Buffer {
  const parents = parent ? `parent ${parent}\n` : '';
  return Buffer.from(`tree ${tree}\n${parents}author ${SIGNATURE}\ncommitter ${SIGNATURE}\n\n${message}\n`);
}

/** Remembers what it has written, so it must be replaced once objects have been removed from the store. */
export class SnapshotWriter {
  readonly #blobs = new WeakMap<Map<string, unknown>, string>();

  /** Adds the snapshot to the batch, and returns its commit. */
  add(batch: ObjectBatch, { tree, manifest }: Snapshot, subject: string): string {
    const entries = [...TABLES, 'ignoredContents' as const].map((name) => {
      const table = manifest[name];
      return { name, mode: '100644', id: typeof table === 'string' ? table : this.#addTable(batch, table) };
    });
    const blobs = Object.fromEntries(entries.map(({ name, id }) => [name, id]));
    const parent = batch.add(
      'commit',
      encodeCommit(batch.add('tree', encodeTree(entries)), null, 'Manifest'),
    );
    const { head, partial, covered } = manifest;
    const message = JSON.stringify({ version: 2, head, partial, covered: [...covered].sort(), blobs });
    return batch.add('commit', encodeCommit(tree, parent, `${subject}\n\n${message}`));
  }

  #addTable(batch: ObjectBatch, table: Map<string, unknown>): string {
    const id =
      this.#blobs.get(table) ??
      batch.add('blob', Buffer.from(JSON.stringify([...table].sort(([a], [b]) => (a < b ? -1 : 1)))));
    this.#blobs.set(table, id);
    return id;
  }
}

export const noLongerKept = (): ClewError => new ClewError('not_found', 'That checkpoint is no longer kept.');

const unreadable = () => new ClewError('damaged', 'This version of Clew cannot read that checkpoint.');

function parseTable<T>(schema: Parser<T>, blob: Buffer | undefined): T {
  if (!blob) throw noLongerKept();
  const table = parseJson(schema, blob.toString());
  if (!table) throw unreadable();
  return table;
}

/** Reads the commits together, and returns a look-up that fails for any that is gone. */
export async function readSnapshots(
  store: CheckpointStore,
  commits: string[],
): Promise<(commit: string) => Snapshot> {
  const objects = await readObjects(store, parseInput(z.array(CommitId), commits));
  const stored = new Map(
    Array.from(objects, ([commit, bytes]) => {
      const text = bytes.toString();
      const message = parseJson(Message, text.slice(text.lastIndexOf('\n\n')));
      return [commit, { tree: /^tree (\w+)/.exec(text)?.[1], message }];
    }),
  );
  const blobs = await readObjects(
    store,
    [...stored.values()].flatMap(({ message }) =>
      message?.version === 2 ? TABLES.map((name) => message.blobs[name]) : [],
    ),
  );
  const parsedOnce = <T>(schema: Parser<T>) => {
    const tables = new Map<string, T>();
    return (id: string) => {
      const table = tables.get(id) ?? parseTable(schema, blobs.get(id));
      tables.set(id, table);
      return table;
    };
  };
  const modes = parsedOnce(Tables.shape.modes);
  const folders = parsedOnce(Tables.shape.folders);
  const repositories = parsedOnce(Tables.shape.repositories);
  const ignored = parsedOnce(Tables.shape.ignored);
  const skipped = parsedOnce(Tables.shape.skipped);

  return (commit) => {
    if (!stored.has(commit)) throw noLongerKept();
    const { tree, message } = stored.get(commit) ?? {};
    if (!tree || !message) throw unreadable();
    if (message.version === 1) {
      const { version, ...tables } = message;
      return { tree, manifest: { ...emptyManifest(), ...tables } };
    }
    const { head, partial, covered, blobs: ids } = message;
    const manifest: Manifest = {
      head,
      partial,
      covered: new Set(covered),
      modes: modes(ids.modes),
      folders: folders(ids.folders),
      repositories: repositories(ids.repositories),
      ignored: ignored(ids.ignored),
      skipped: skipped(ids.skipped),
      ignoredContents: ids.ignoredContents,
    };
    return { tree, manifest };
  };
}

export async function readIgnoredContents(
  store: CheckpointStore,
  { ignoredContents }: Manifest,
): Promise<IgnoredContents> {
  if (typeof ignoredContents !== 'string') return ignoredContents;
  return parseTable(IgnoredContents, (await readObjects(store, [ignoredContents])).get(ignoredContents));
}
