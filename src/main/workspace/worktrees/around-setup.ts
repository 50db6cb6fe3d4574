// A worktree that comes back is set up again, and a command such as `cp .env.example .env` must not cost what was kept.
import { syncPaths } from '../../disk/user-file.ts';
import { locate, type Path } from '../git/paths.ts';
import { putKeptBack } from './build.ts';
import { copyEntry } from './files.ts';
import { foldersOf, isGenerated, type Period, type RecordFile } from './record.ts';
import { quietGit, statusOf } from './repository.ts';
import { isCache } from './set-aside.ts';
import type { Trash } from './trash.ts';
import { isClosed, walk } from './walk.ts';

/** Copies aside the ignored files that are the thread's own. */
export async function beforeSetup(file: RecordFile, trash: Trash): Promise<void> {
  const { record } = file;
  const { kept, keptFiles } = foldersOf(record);
  const own: Path[] = [];
  for (const top of (await statusOf(quietGit(record.path))).ignored)
    await walk(
      record.path,
      (path, stats) => {
        if (!stats.isDirectory() && !isGenerated(record, stats)) own.push(path);
        return stats.isDirectory() && !isClosed(stats) && !isCache(record.path, path);
      },
      top,
    );
  if (own.length === 0) return;
  await trash.add(kept);
  for (const path of own) await copyEntry(record.path, keptFiles, path);
  await syncPaths(own.map((path) => locate(keptFiles, path)));
  await file.save({ due: ['kept_files'] });
}

export async function afterSetup(file: RecordFile, trash: Trash, ran: Period): Promise<void> {
  await file.save({ generated: [...file.record.generated, ran] });
  if (file.record.due.includes('kept_files')) await putKeptBack(file, trash);
}
