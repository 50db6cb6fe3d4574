import { ClewError, messageOf } from '../../shared/errors.ts';

export const errnoOf = (error: unknown): string | undefined =>
  error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;

export const isMissing = (error: unknown): boolean => ['ENOENT', 'ENOTDIR'].includes(errnoOf(error) ?? '');

/** For `.catch()`: a missing file gives undefined, and any other failure stands. */
export function ignoreMissing(error: unknown): undefined {
  if (!isMissing(error)) throw error;
}

export function unlessMissing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

const WRITE_FAILURES: Record<string, string> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'the file has reached its size limit',
  EROFS: 'the disk is read-only',
  EACCES: 'permission was denied',
  EPERM: 'permission was denied',
};

export function notSaved(path: string, error: unknown): ClewError {
  if (error instanceof ClewError) return error;
  const cause = WRITE_FAILURES[errnoOf(error) ?? ''] ?? messageOf(error);
  return new ClewError('not_saved', `Not saved: ${cause} (${path}).`, { cause: error });
}

export const diskFull = (path: string): ClewError =>
  notSaved(path, Object.assign(new Error(), { code: 'ENOSPC' }));

/** Undefined if it is gone, or closed to this user. */
export function unlessUnreadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (isMissing(error) || ['EACCES', 'EPERM'].includes(errnoOf(error) ?? '')) return undefined;
    throw error;
  }
}
