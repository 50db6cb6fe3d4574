import { existsSync, readFileSync } from 'node:fs';

/** A killed orphan stays a zombie where nothing reaps it. */
export const isRunning = (pid) =>
  existsSync(`/proc/${pid}`) && !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
