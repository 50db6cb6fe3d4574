import { z } from 'zod';

/** The owner of the threads of the person at the desktop. */
export const LOCAL_USER = 'local';

/** A thread's id is its log's file name, so it allows the names people give to copies, and no path. */
export const THREAD_ID = /^[^./\\:\p{Cc}][^/\\:\p{Cc}]{0,199}$/u;
export const ThreadId = z.string().regex(THREAD_ID, 'Not a thread id');
export const BlobHash = z.string().regex(/^[0-9a-f]{64}$/, 'Not a SHA-256 hash');
export const CommitId = z.string().regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/, 'Not a commit id');
export const Seq = z.int().positive();
export const Timestamp = z.iso.datetime({ offset: true });
