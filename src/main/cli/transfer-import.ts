import { resolve } from 'node:path';
import { countOf } from '../../shared/text.ts';
import {
  describeCounts,
  describeSkipped,
  TOOL_NAMES,
  type FoundHistory,
  type ImportProgress,
  type ImportReport,
} from '../../shared/transfer.ts';
import { openHome, type Home } from '../home/open-home.ts';
import { ask, canAsk } from './prompts.ts';
import { EXIT, print, printJson, shortTime, tell, UsageError } from './terminal.ts';

const CLEAR_LINE = '\r\x1b[K';
const NOTHING = { imported: 0, updated: 0, unchanged: 0, failed: [] };

/** Resolves to the exit code. */
export async function importHistories(
  given: string[],
  { all, json }: { all?: true; json?: true },
): Promise<number> {
  if (all && given.length > 0) throw new UsageError('Give a path or --all, not both.');
  if (given.includes('')) throw new UsageError('The path is empty.');
  await using home = openHome({ env: process.env });
  const found = given.length > 0 ? undefined : await home.transfer.find({ ...process.env });
  const paths = found
    ? (all ? found : await choose(found, json)).flatMap(({ folders }) => folders)
    : given.map((path) => resolve(path));
  if (found?.length === 0)
    tell('No history of Claude Code, Codex, pi or agentty was found. For an export, run: clew import PATH');
  if (paths.length === 0) {
    if (json) printJson({ ...NOTHING, found });
    return EXIT.done;
  }

  const report = await runImport(home, paths);
  for (const { source, reason } of report.failed) tell(`clew: ${source}: ${reason}`);
  if (json) printJson({ ...report, found });
  else print(`${[`${describeCounts(report)}.`, describeSkipped(report)].join(' ').trim()}\n`);
  if (report.cancelled) tell('Stopped. Import again to bring in the rest.');
  if (report.cancelled) return EXIT.interrupted;
  return report.failed.every(({ partial }) => partial) ? EXIT.done : EXIT.failed;
}

async function choose(found: FoundHistory[], json: true | undefined): Promise<FoundHistory[]> {
  if (found.length === 0) return [];
  const rows = found.map(
    ({ tool, conversations, updated_at, folders }, index) =>
      `${index + 1}  ${TOOL_NAMES[tool].padEnd(11)}  ${countOf(conversations, 'conversation').padStart(20)}  ${shortTime(updated_at)}  ${folders.join(', ')}`,
  );
  if (!canAsk()) {
    if (!json) print(`${rows.join('\n')}\n`);
    tell('Nothing was imported. Pass --all, or the path of one.');
    return [];
  }
  tell(rows.join('\n'));
  for (;;) {
    const answer = await ask('Import which? Give numbers, "all", or nothing to leave: ');
    if (/^a(ll)?$/i.test(answer)) return found;
    const picked = answer.split(/[\s,]+/).flatMap((word) => (word ? [found[Number(word) - 1]] : []));
    if (!picked.includes(undefined)) return found.filter((history) => picked.includes(history));
  }
}

async function runImport({ transfer, changes }: Home, paths: string[]): Promise<ImportReport> {
  const cancel = () => void transfer.cancel();
  const show = (progress: ImportProgress) => {
    const percent = Math.floor((100 * progress.bytes) / (progress.total_bytes || 1));
    process.stderr.write(`${CLEAR_LINE}${percent}%  ${describeCounts(progress)}`);
  };
  if (process.stderr.isTTY) changes.on('import', show);
  process.on('SIGINT', cancel).on('SIGTERM', cancel);
  try {
    return await transfer.import(paths);
  } finally {
    process.off('SIGINT', cancel).off('SIGTERM', cancel);
    if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE);
  }
}
