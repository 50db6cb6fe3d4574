import { join } from 'node:path';

/** What commands have as /tmp. */
export const temporaryFolderIn = (threadFolder: string): string => join(threadFolder, 'tmp');
