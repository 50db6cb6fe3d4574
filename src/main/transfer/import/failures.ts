// Records in an import's report what could not be imported.
import { z } from 'zod';
import { failedWith, messageOf } from '../../../shared/errors.ts';
import { describeIssues } from '../../../shared/parse.ts';
import { countOf, oneLine } from '../../../shared/text.ts';
import { errnoOf } from '../../disk/fs-errors.ts';
import type { Destination } from './staged-log.ts';

const MAX_PROBLEMS_LISTED = 3;
const ISSUE_CHARACTERS = 200;

export function reasonOf(error: unknown): string {
  if (error instanceof z.ZodError)
    return `It is not of the expected shape (${oneLine(describeIssues(error), ISSUE_CHARACTERS)}).`;
  return errnoOf(error) === 'EACCES' ? 'Permission was denied.' : messageOf(error);
}

/** A failure skips only this source. Only a cancel, or a disk that refuses a write, ends the import. */
export async function attempt<T>(
  { report, signal }: Destination,
  source: string,
  work: () => Promise<T>,
): Promise<T | undefined> {
  try {
    signal.throwIfAborted();
    return await work();
  } catch (error) {
    if (signal.aborted || failedWith(error, 'not_saved')) throw error;
    report.failed.push({ source, reason: reasonOf(error) });
    return undefined;
  }
}

export function listProblems(problems: string[]): string {
  const others = problems.length - MAX_PROBLEMS_LISTED;
  const named = problems.slice(0, MAX_PROBLEMS_LISTED);
  return [...named, ...(others > 0 ? [`and ${countOf(others, 'more fault')}`] : [])].join(', ');
}

export function reportLoss({ report }: Destination, source: string, problems: string[]): void {
  if (problems.length === 0) return;
  report.failed.push({ source, reason: `The rest was read, but ${listProblems(problems)}.`, partial: true });
}
