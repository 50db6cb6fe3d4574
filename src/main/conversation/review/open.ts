// From a path in a reply or a diff to the user's own editor and terminal.
import { stat } from 'node:fs/promises';
import { isAbsolute, resolve } from 'node:path';
import { ClewError } from '../../../shared/errors.ts';
import { isWithin } from '../../disk/folders.ts';
import { editorSettings } from '../../store/settings/editor-settings.ts';
import type { Environment } from '../../store/settings/providers.ts';
import type { SettingsStore } from '../../store/settings/settings-store.ts';
import { folderOf } from '../../store/threads/summary.ts';
import { openEditor, openTerminal, type Position } from '../../workspace/editors/launch.ts';
import type { Stores } from '../stores.ts';
import { requireFolder } from './locate.ts';

type Host = Stores<'threads' | 'userHome' | 'clock'> & { settings: SettingsStore; env: Environment };

/** On Windows, looking at such a path would send the user's credentials to the host that a reply names. */
const NETWORK_PATH = /^[\\/]{2}/;

/** For each path the full path, if it is a file. One that is relative starts at the thread's folder or its root. */
export async function findFiles(host: Host, id: string, paths: string[]): Promise<(string | null)[]> {
  const folders = await host.threads.read(id, ({ summary }) => {
    const folder = folderOf(summary);
    return folder === null ? [] : [folder, ...summary.worktrees.filter((root) => isWithin(root, folder))];
  });
  async function find(named: string): Promise<string | null> {
    const path = named.replace(/^~(?=[\\/])/, () => host.userHome);
    if (NETWORK_PATH.test(path) && !folders.some((folder) => isWithin(folder, path))) return null;
    for (const candidate of isAbsolute(path)
      ? [resolve(path)]
      : folders.map((folder) => resolve(folder, path)))
      if ((await stat(candidate).catch(() => undefined))?.isFile()) return candidate;
    return null;
  }
  return Promise.all(paths.map(find));
}

export async function openFile(
  host: Host,
  id: string,
  { path, ...position }: Position & { path: string },
): Promise<void> {
  const [file] = await findFiles(host, id, [path]);
  if (!file) throw new ClewError('not_found', `${path} is not there any more.`);
  await openEditor(
    { ...editorSettings(host.settings).read(), env: host.env, clock: host.clock },
    file,
    position,
  );
}

export async function openFolderInTerminal(host: Host, id: string): Promise<void> {
  const folder = await host.threads.read(id, requireFolder);
  await openTerminal({ ...editorSettings(host.settings).read(), env: host.env, clock: host.clock }, folder);
}
