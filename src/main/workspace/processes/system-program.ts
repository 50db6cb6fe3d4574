import { join } from 'node:path';

/** One of Windows's own programs. By name alone it would be looked for in the project first. */
export const systemProgram = (...path: string[]): string =>
  join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', ...path);
