// `<id>.meta.json`, and the test of whether it and `<id>.ofs` still describe the log.
import { statSync, type Stats } from 'node:fs';
import { rm } from 'node:fs/promises';
import { crc32 } from 'node:zlib';
import { z } from 'zod';
import { writeForgettable } from '../../disk/atomic-write.ts';
import { readDerivedJson } from '../../disk/json-file.ts';
import { readAt } from '../../disk/lines.ts';
import type { ThreadFiles } from './files.ts';
import { Offsets } from './offsets.ts';
import { Summary } from './summary.ts';

/** Raise it with the log's format, and when a sidecar's layout or meaning changes. Others are then rebuilt. */
export const SIDECAR_VERSION = 4;
const TAIL_BYTES = 256;

/** The log as it was when last read. */
const LogMark = z.object({
  inode: z.number(),
  size: z.int(),
  modified: z.number(),
  /** Where the last whole line ends: short of `size` if the tail is torn. */
  indexed: z.int(),
  tail_checksum: z.int(),
});
export type LogMark = z.infer<typeof LogMark>;

const Meta = z.object({
  sidecar: z.literal(SIDECAR_VERSION),
  summary: Summary,
  lines: z.int(),
  seed: z.int(),
  log: LogMark,
});
export type Meta = z.infer<typeof Meta>;

/** One wrong digit would still parse, and could give the next event a number that is taken. */
const checksumOf = ({ summary, lines, seed, log }: Meta) =>
  crc32(JSON.stringify([summary, lines, seed, log]));
const CheckedMeta = Meta.extend({ checksum: z.int() }).refine((meta) => meta.checksum === checksumOf(meta));

/** Undefined unless both are there and belong together. The caller closes the offsets. */
export function openSidecars(files: ThreadFiles): { meta: Meta; offsets: Offsets } | undefined {
  const meta = readDerivedJson(files.meta, CheckedMeta);
  if (!meta) return undefined;
  const offsets = new Offsets(files.offsets, meta.seed, meta.lines);
  if (meta.lines === 0 || offsets.get(meta.lines - 1)) return { meta, offsets };
  offsets.close();
  return undefined;
}

export function markLog(descriptor: number, stats: Stats, indexed: number): LogMark {
  const { ino: inode, size, mtimeMs: modified } = stats;
  return { inode, size, modified, indexed, tail_checksum: tailChecksum(descriptor, indexed) };
}

export function compareLog(
  descriptor: number,
  stats: Stats,
  mark: LogMark,
): 'same' | 'appended' | 'rewritten' {
  if (stats.ino !== mark.inode) return 'rewritten';
  if (stats.size === mark.size) return stats.mtimeMs === mark.modified ? 'same' : 'rewritten';
  const intact = stats.size >= mark.indexed && tailChecksum(descriptor, mark.indexed) === mark.tail_checksum;
  return intact ? 'appended' : 'rewritten';
}

function tailChecksum(descriptor: number, end: number): number {
  const length = Math.min(end, TAIL_BYTES);
  return crc32(readAt(descriptor, end - length, length));
}

/** Never fails: without sidecars, the next reader only has more to read. */
export async function saveSidecars(files: ThreadFiles, meta: Meta, offsets: Offsets): Promise<void> {
  const isCurrent = () => statSync(files.log, { throwIfNoEntry: false })?.ino === meta.log.inode;
  try {
    if (!isCurrent() || !(await offsets.save())) return;
    // Parsed first, so that its keys are in the order in which a reader will have them.
    await writeForgettable(files.meta, JSON.stringify({ ...meta, checksum: checksumOf(Meta.parse(meta)) }));
    // Another process deleted or erased the thread meanwhile, and the title must not outlive that.
    if (!isCurrent()) await removeSidecars(files);
    // Two processes that save at once can leave one sidecar from each. The one that finishes last notices.
    const saved = openSidecars(files);
    if (saved) saved.offsets.close();
    else await rm(files.meta, { force: true });
  } catch {
    // A full or read-only disk.
  }
}

export async function removeSidecars(files: ThreadFiles): Promise<void> {
  await Promise.all([files.meta, files.offsets, files.lineage].map((path) => rm(path, { force: true })));
}
