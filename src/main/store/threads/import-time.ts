// When a zip last brought a thread in. Its log is copied line for line, and so does not say.
import { z } from 'zod';
import { Timestamp } from '../../../shared/ids.ts';
import { readJson, writeJson } from '../../disk/json-file.ts';
import type { ThreadFiles } from './files.ts';

export const noteImport = ({ imported }: ThreadFiles, now: Date): Promise<void> =>
  writeJson(imported, { at: now.toISOString() });

export const importedAt = ({ imported }: ThreadFiles): string | undefined =>
  readJson(imported, z.object({ at: Timestamp }))?.at;
