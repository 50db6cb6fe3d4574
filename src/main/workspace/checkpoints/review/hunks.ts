// The one place where a diff is parsed. Git says which lines differ, and their bytes come from the files themselves.
import { ClewError } from '../../../../shared/errors.ts';
import type { FileDiff, Hunk, HunkLine } from '../../../../shared/review.ts';
import { decodeText } from '../../../disk/text.ts';
import { toText } from '../../git/paths.ts';
import { records } from '../../git/run-git.ts';
import { BYTES, splitLines, wideLayoutOf, type Layout } from '../merge/lines.ts';
import { blobsOf } from '../ownership/ledger.ts';
import type { Change, Entry } from '../snapshots/changes.ts';
import { diffBlobs, pairOf } from '../snapshots/line-diff.ts';
import { batchesOf, sizesOf } from '../snapshots/objects.ts';
import type { ProjectTree } from '../snapshots/project-tree.ts';
import { contentsOf } from './content.ts';

/** A hunk without its text. */
type Outline = Omit<Hunk, 'lines'> & { kinds: HunkLine['kind'][] };

const KINDS = new Map<string | undefined, HunkLine['kind']>([
  ['+', 'added'],
  ['-', 'deleted'],
  [' ', 'same'],
]);
const FILE_START = /^diff --git a\/(\w*-\w*) /;
const HUNK_START = /^@@ -(\d+)(,0)?\S* \+(\d+)(,0)?\S* @@ ?(.*)/s;

const layoutOf = (bytes: Buffer): Layout => wideLayoutOf(bytes) ?? BYTES;

/** Git takes UTF-16 for binary. `asText` has such changes in UTF-8, with the same lines. */
export async function comparable(
  tree: ProjectTree,
  changes: Change[],
): Promise<{ asText: Map<Change, Change>; large: Set<string> }> {
  const large = new Set<string>();
  const wide = new Map<string, { id: string; layout: Layout }>();
  for await (const { id, bytes } of contentsOf(tree.store, blobsOf(changes))) {
    const layout = bytes && wideLayoutOf(bytes);
    if (!bytes) large.add(id);
    else if (layout) wide.set(id, { id: await tree.storeBlob(Buffer.from(decodeText(bytes))), layout });
  }
  const inUtf8 = (entry: Entry | null) => entry && { ...entry, id: wide.get(entry.id)?.id ?? entry.id };
  const isWide = (change: Change) => {
    const layouts = new Set(blobsOf([change]).map((id) => wide.get(id)?.layout));
    return layouts.size === 1 && !layouts.has(undefined);
  };
  const asText = new Map(
    changes
      .filter(isWide)
      .map((change) => [change, { ...change, from: inUtf8(change.from), to: inUtf8(change.to) }]),
  );
  return { asText, large };
}

function parseOutlines(patch: Buffer): Map<string, Outline[]> {
  const files = new Map<string, Outline[]>();
  let hunks: Outline[] = [];
  for (const line of records(patch, '\n')) {
    const kind = KINDS.get(line[0]);
    if (kind) {
      hunks.at(-1)?.kinds.push(kind);
      continue;
    }
    const [, pair] = FILE_START.exec(line) ?? [];
    if (pair) files.set(pair, (hunks = []));
    const [, old, noOld, current, noNew, heading = ''] = HUNK_START.exec(line) ?? [];
    // For a side with no lines, git names the line before.
    const [old_start, new_start] = [Number(old) + (noOld ? 1 : 0), Number(current) + (noNew ? 1 : 0)];
    if (old) hunks.push({ old_start, new_start, heading: toText(heading).trim(), kinds: [] });
  }
  return files;
}

export const staleDiff = (path: string): ClewError =>
  new ClewError('not_found', `${toText(path)} has changed since this diff was shown. Look at it again.`);

/** A few at a time, as both sides of each are in memory. */
async function* compare<File extends Change>(tree: ProjectTree, files: File[]) {
  const sizes = await sizesOf(tree.store, blobsOf(files));
  const missing = files.find((file) => blobsOf([file]).some((id) => !sizes.has(id)));
  if (missing) throw staleDiff(missing.path);
  const bytesOf = (file: File) => blobsOf([file]).reduce((sum, id) => sum + (sizes.get(id) ?? 0), 0);
  for (const batch of batchesOf(files, bytesOf)) yield* await compareAtOnce(tree, batch);
}

async function compareAtOnce<File extends Change>(tree: ProjectTree, files: File[]) {
  const contents = new Map<string, { size: number; bytes?: Buffer }>();
  for await (const content of contentsOf(tree.store, blobsOf(files))) contents.set(content.id, content);
  const [bytesOf, sizeOf] = [
    (entry: Entry | null) => contents.get(entry?.id ?? '')?.bytes ?? Buffer.alloc(0),
    (entry: Entry | null) => contents.get(entry?.id ?? '')?.size ?? null,
  ];
  const { asText } = await comparable(
    tree,
    files.filter(({ from, to }) => wideLayoutOf(bytesOf(from ?? to))),
  );
  const shown = (file: File) => asText.get(file) ?? file;
  const outlines = parseOutlines(await diffBlobs(tree.store, files.map(shown), ['--patch']));
  return files.map((file) => ({
    file,
    outlines: outlines.get(pairOf(shown(file))) ?? [],
    old: bytesOf(file.from),
    current: bytesOf(file.to),
    sizes: { old_bytes: sizeOf(file.from), new_bytes: sizeOf(file.to) },
  }));
}

/** Lines to show, each with its ending. A wrong guess at the encoding can garble them, but never the file. */
export const textLines = (bytes: Uint8Array): string[] =>
  bytes.length === 0 ? [] : decodeText(bytes).split(/(?<=\n)/);

export function lineOf(kind: HunkLine['kind'], line = ''): HunkLine {
  if (line.endsWith('\r\n')) return { kind, text: line.slice(0, -2), ending: 'crlf' };
  return line.endsWith('\n') ? { kind, text: line.slice(0, -1) } : { kind, text: line, ending: 'none' };
}

export function diffsOf(tree: ProjectTree, files: Change[]): Promise<FileDiff[]> {
  return Array.fromAsync(compare(tree, files), ({ outlines, old, current, sizes }) => {
    // A binary file has no hunks, and is not decoded.
    const [before = [], after = []] = outlines.length > 0 ? [old, current].map(textLines) : [];
    const hunks = outlines.map(({ kinds, ...hunk }) => {
      let [oldAt, newAt] = [hunk.old_start - 1, hunk.new_start - 1];
      const lines = kinds.map((kind) => {
        if (kind !== 'added') oldAt++;
        return lineOf(kind, kind === 'deleted' ? before[oldAt - 1] : after[newAt++]);
      });
      return { ...hunk, lines };
    });
    return { hunks, line_count: after.length, ...sizes };
  });
}

/** For each file, the blob that has the `chosen` hunks as on the new side and all others as on the old. */
export async function withHunks<File extends Change & { hunks: number[] }>(
  tree: ProjectTree,
  files: File[],
  chosen: (file: File, hunk: number) => boolean,
): Promise<Map<File, string>> {
  const blobs = new Map<File, string>();
  for await (const { file, outlines, old, current } of compare(tree, files)) {
    if (file.hunks.some((index) => index >= outlines.length)) throw staleDiff(file.path);
    const layout = layoutOf(file.from ? old : current);
    const [before = [], after = []] = [old, current].map((bytes) => splitLines(bytes, layout));
    // The mark that starts a UTF-16 file belongs to its first line, which is in a hunk or equal on both sides.
    const pieces: string[][] = [];
    let done = 0;
    for (const { old_start, new_start, kinds } of outlines.filter((_, index) => chosen(file, index))) {
      const length = (without: HunkLine['kind']) => kinds.filter((kind) => kind !== without).length;
      pieces.push(
        before.slice(done, old_start - 1),
        after.slice(new_start - 1, new_start - 1 + length('deleted')),
      );
      done = old_start - 1 + length('added');
    }
    const bytes = Buffer.from([...pieces, before.slice(done)].flat().join(''), layout.encoding);
    blobs.set(file, await tree.storeBlob(bytes));
  }
  return blobs;
}
