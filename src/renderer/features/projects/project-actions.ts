import { call } from '../../bridge/client.ts';
import { turnOptions, type ThreadView } from '../thread-view/index.ts';
import { saveWindowState, useWindow } from '../window/index.ts';

const RECENT_PROJECTS = 20;

function addRecentProject(path: string, replacing = path): void {
  const others = useWindow
    .getState()
    .window.projects.filter((other) => other !== path && other !== replacing);
  saveWindowState({ projects: [path, ...others].slice(0, RECENT_PROJECTS) });
}

export function chooseProject(view: ThreadView, project: string | null): void {
  const before = turnOptions(view);
  // A branch that was chosen is one of the other project's.
  const worktree = before.worktree && before.project !== project ? {} : before.worktree;
  view.drafts.current.setOptions({ project, ...(worktree && { worktree }) });
  if (project !== null) addRecentProject(project);
}

export async function browseForProject(view: ThreadView, from: string | null): Promise<void> {
  const path = await call('projects.choose', { from });
  if (path !== null) chooseProject(view, path);
}

/** Asks where a folder that has moved is now. */
export async function relink(view: ThreadView, missing: string): Promise<void> {
  const project = await call('projects.choose', { from: null });
  if (project === null) return;
  const thread = await view.thread.whenOpen();
  if (thread) await call('threads.relink', { id: thread.id, project });
  view.drafts.current.setOptions({ project });
  addRecentProject(project, missing);
}
