import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Shared, or every process of every test would compile the same code again. */
export const COMPILE_CACHE = join(tmpdir(), 'node-compile-cache');
