// Line counts and patches. Git is shown two made-up trees that hold just the blobs to compare, so a pair
// that recurs is compared once, and no file name has to survive a command line.
import { KIB } from '../../../../shared/limits.ts';
import type { FileChange } from '../../../../shared/log/content.ts';
import type { Change, Entry } from './changes.ts';
import { asInput, records } from '../../git/run-git.ts';
import { LINK } from './modes.ts';
import { toText } from '../../git/paths.ts';
import type { CheckpointStore } from './store.ts';

const PATCH_BYTES = 512 * KIB;

export const pairOf = ({ from, to }: Change): string => `${from?.id ?? ''}-${to?.id ?? ''}`;

/** Each file of the output is named by its pair. */
export async function diffBlobs(
  store: CheckpointStore,
  changes: Change[],
  format: string[],
  limit?: number,
): Promise<Buffer> {
  const distinct = [...new Map(changes.map((change) => [pairOf(change), change]))];
  const treeOf = (side: 'from' | 'to') =>
    asInput(
      distinct.flatMap(([name, { [side]: entry }]) => (entry ? [`100644 blob ${entry.id}\t${name}`] : [])),
      '\n',
    );
  const trees = await store.git(['-c', 'core.fsync=none', 'mktree', '--batch'], {
    input: `${treeOf('from')}\n${treeOf('to')}\n`,
  });
  // Git takes a file above the threshold for binary, without reading it.
  return store.git(['-c', 'core.bigFileThreshold=8m', 'diff-tree', ...format, ...records(trees, '\n')], {
    limit,
  });
}

/** Counts the lines of all the changes in one go, and returns a look-up. */
export async function countLines(
  store: CheckpointStore,
  changes: Change[],
): Promise<(change: Change) => FileChange> {
  const lines = changes.length > 0 ? records(await diffBlobs(store, changes, ['--numstat']), '\n') : [];
  const counts = new Map(lines.map((line) => line.split('\t')).map((fields) => [fields[2], fields]));
  return (change) => {
    const [added = '0', deleted = '0'] = counts.get(pairOf(change)) ?? [];
    const binary = added === '-';
    return {
      path: toText(change.path),
      change: !change.from ? 'added' : change.to ? 'modified' : 'deleted',
      added: binary ? 0 : Number(added),
      deleted: binary ? 0 : Number(deleted),
      binary,
    };
  };
}

const modeOf = ({ mode }: Entry) => (mode === LINK ? mode : 0o100000 | mode).toString(8);

/** A unified diff. One that is too long ends at a whole line, with a note. */
export async function patchOf(store: CheckpointStore, change: Change): Promise<string> {
  const { from, to } = change;
  const label = (side: string, entry: Entry | null) => {
    const name = `${side}/${toText(change.path)}`;
    return !entry ? '/dev/null' : /["\\\p{Cc}]/u.test(name) ? JSON.stringify(name) : name;
  };
  const [old, current] = [label('a', from), label('b', to)];
  const modes =
    from && to && from.mode !== to.mode ? `old mode ${modeOf(from)}\nnew mode ${modeOf(to)}\n` : '';
  const output = await diffBlobs(store, [change], ['--patch'], PATCH_BYTES);
  const text = output.toString('utf8', 0, output.lastIndexOf('\n', PATCH_BYTES) + 1);
  if (text.includes('\nBinary files ')) return `${modes}Binary files ${old} and ${current} differ\n`;
  const hunks = text.includes('\n@@') ? text.slice(text.indexOf('\n@@') + 1) : '';
  const note = output.length > PATCH_BYTES ? '\\ The rest of this diff is too long to show\n' : '';
  return `${modes}--- ${old}\n+++ ${current}\n${hunks}${note}`;
}
