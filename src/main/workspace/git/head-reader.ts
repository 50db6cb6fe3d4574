// What is checked out in a folder. The window asks often, so this reads HEAD and seldom starts git.
import { join } from 'node:path';
import type { Head } from '../../../shared/ipc/sidebar-calls.ts';
import { isFolder } from '../../disk/folders.ts';
import { realPath } from '../../disk/real-path.ts';
import { nearestWorktree } from './find-root.ts';
import { UntilChanged } from './until-changed.ts';
import { gitDirectoriesOf, gitIn, textOf } from './user-repository.ts';

/** All that HEAD holds in a repository whose refs are in a reftable. */
const REFTABLE_STUB = 'ref: refs/heads/.invalid';
const SHORT_ID = 7;

function parseHead(text: string): Head | undefined {
  const branch = /^ref: refs\/heads\/(.+)$/.exec(text)?.[1];
  if (branch !== undefined) return { kind: 'branch', name: branch };
  return /^[0-9a-f]{40,64}$/.test(text) ? { kind: 'commit', name: text.slice(0, SHORT_ID) } : undefined;
}

async function askGit(root: string): Promise<Head | undefined> {
  const ask = async (...args: string[]) =>
    (await gitIn(root)(args, { expect: [0, 1, 128] })).toString().trim();
  const ref = await ask('symbolic-ref', '--quiet', 'HEAD');
  return parseHead(ref ? `ref: ${ref}` : await ask('rev-parse', '--quiet', '--verify', 'HEAD'));
}

export class HeadReader {
  readonly #reftables = new Map<string, UntilChanged<Head | undefined>>();

  /** A folder that cannot be read has no head to show, and must not hide those of the others. */
  async readAll(folders: string[]): Promise<Record<string, Head>> {
    const heads: Record<string, Head> = {};
    for (const folder of folders) {
      const head = await this.#read(folder).catch(() => undefined);
      if (head) heads[folder] = head;
    }
    return heads;
  }

  async #read(folder: string): Promise<Head | undefined> {
    const root = isFolder(folder) ? nearestWorktree(realPath(folder)) : undefined;
    const own = root && gitDirectoriesOf(root)?.own;
    if (!own) return undefined;
    const text = textOf(join(own, 'HEAD')).trim();
    if (text !== REFTABLE_STUB) return parseHead(text);

    const head = this.#reftables.get(root) ?? new UntilChanged(() => askGit(root));
    this.#reftables.set(root, head);
    return head.get([join(own, 'reftable', 'tables.list')]);
  }
}
