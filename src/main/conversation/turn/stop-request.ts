// Stopping a turn that another process runs. Processes share nothing but files, so the request is a file.
import { existsSync, rmSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { PRIVATE_FILE } from '../../disk/folders.ts';
import type { ThreadFiles } from '../../store/threads/files.ts';

const POLL_MS = 200;

/** For the process that has just locked the thread. A request that is there already was for an earlier turn. */
export function onStopRequest({ stopRequest }: ThreadFiles, stop: () => void): Disposable {
  rmSync(stopRequest, { force: true });
  return setInterval(() => existsSync(stopRequest) && stop(), POLL_MS).unref();
}

/** The request stands until there is an outcome, which is passed on. */
export async function requestStop<Outcome>(
  { stopRequest }: ThreadFiles,
  outcome: Promise<Outcome>,
): Promise<Outcome> {
  await writeFile(stopRequest, '', { mode: PRIVATE_FILE });
  return outcome.finally(() => rm(stopRequest, { force: true }));
}
