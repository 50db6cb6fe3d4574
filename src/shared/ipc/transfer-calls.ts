import { z } from 'zod';
import { ThreadId } from '../ids.ts';
import { EXPORT_FORMATS, type FoundHistory, type ImportProgress, type ImportReport } from '../transfer.ts';
import { returns } from './call.ts';

const Paths = z.object({ paths: z.array(z.string().min(1)) });

export const transferCalls = {
  /** The histories in their usual places. */
  'import.find': returns<FoundHistory[]>()(z.void()),
  /** Those of the dropped paths that are a history or an export. */
  'import.recognise': returns<string[]>()(Paths),
  /** Shows the system's dialog. */
  'import.choose': returns<string[]>()(z.object({ kind: z.enum(['file', 'folder']) })),
  'import.run': returns<ImportReport>()(Paths),
  'import.cancel': returns()(z.void()),
  /** Asks where to save. Gives that path, or null if the user thinks better of it. */
  'export.save': returns<string | null>()(z.object({ id: ThreadId, format: z.enum(EXPORT_FORMATS) })),
};

export interface TransferPush {
  type: 'import.progress';
  progress: ImportProgress;
}
