import { saveWindowState, useWindow } from '../window/window-store.ts';
import { call } from '../../bridge/client.ts';
import { setOptions } from '../composer/draft-store.ts';
import { settledThread } from '../thread/thread-store.ts';

const RECENT_PROJECTS = 20;

function addRecentProject(path: string, replacing = path): void {
  const others = useWindow
    .getState()
    .window.projects.filter((other) => other !== path && other !== replacing);
  saveWindowState({ projects: [path, ...others].slice(0, RECENT_PROJECTS) });
}

export function chooseProject(project: string | null): void {
  setOptions({ project });
  if (project !== null) addRecentProject(project);
}

export async function browseForProject(from: string | null): Promise<void> {
  const path = await call('projects.choose', { from });
  if (path !== null) chooseProject(path);
}

/** Asks where a folder that has moved is now. */
export async function relink(missing: string): Promise<void> {
  const project = await call('projects.choose', { from: null });
  if (project === null) return;
  const thread = await settledThread();
  if (thread) await call('threads.relink', { id: thread.id, project });
  setOptions({ project });
  addRecentProject(project, missing);
}
