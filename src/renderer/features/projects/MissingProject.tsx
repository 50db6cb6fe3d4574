import { useEffect, useReducer } from 'react';
import { useCall } from '../../bridge/useCall.ts';
import { Button } from '../../ui/Button.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { useThreadView, useTurnOptions } from '../thread-view/index.ts';
import { relink } from './project-actions.ts';

/** Opens the composer's project, and offers to relink it if it has gone. */
export function MissingProject() {
  const view = useThreadView();
  const { project } = useTurnOptions();
  const [version, recheck] = useReducer((count: number) => count + 1, 0);
  const { value, pending } = useCall('projects.exists', project === null ? null : { path: project }, version);
  // If it fails, so will the turn's own checkpoint, which says why.
  useCall('projects.open', project !== null && value && !pending ? { path: project } : null);

  useEffect(() => {
    window.addEventListener('focus', recheck);
    return () => window.removeEventListener('focus', recheck);
  }, []);

  if (project === null || pending || value !== false) return null;
  return (
    <Notice
      tone="warning"
      title="The project folder is missing."
      actions={<Button onClick={() => toastOnError(relink(view, project))}>Relink…</Button>}
    >
      It was at {project}.
    </Notice>
  );
}
