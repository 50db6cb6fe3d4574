import type { Stats } from 'node:fs';

/** For Clew's own files, which are appended to or replaced, so that each change alters the size or the inode too. */
export const fileMark = ({ ino, size, ctimeMs }: Stats): string => `${ino}:${size}:${ctimeMs}`;
