// Files that hold a tool's settings and may hold its credentials too. Commands see them with the settings alone.
import { writeFile } from 'node:fs/promises';
import { statIfReachable } from '../../../disk/folders.ts';
import { realPath } from '../../../disk/real-path.ts';
import { identityOf, toPath } from '../../git/paths.ts';
import { textOf } from '../../git/user-repository.ts';
import type { Guard } from './layout.ts';

/** A proxy goes too, since commands can reach only Clew's. */
const PRIVATE_LINE =
  /^[ \t]*(?:[^\s=[]*(?:auth(?!or)|password|token|secret|extraheader|api-?key)[^\s=]*|key|(?:https?[-_]?)?proxy)[ \t]*[=: ].*\n?/gim;
const CREDENTIALS_IN_URL = /(?<=\bhttps?:\/\/)[^\s/@]+@/gi;

/** Nothing if the file has only settings. */
export function withoutCredentials(path: string): Guard[] {
  const stats = statIfReachable(path);
  const text = textOf(path);
  const settings = text.replace(PRIVATE_LINE, '').replace(CREDENTIALS_IN_URL, '');
  if (!stats || settings === text) return [];
  const identity = `${identityOf(stats)}:${stats.mtimeMs}`;
  return [
    { kind: 'replaced', path: toPath(realPath(path)), identity, write: (copy) => writeFile(copy, settings) },
  ];
}
