import { LOCAL_USER } from '../../../shared/ids.ts';
import type { sidebarCalls } from '../../../shared/ipc/sidebar-calls.ts';
import { HeadReader } from '../../workspace/git/head-reader.ts';
import type { HandlerFactory } from './handlers.ts';

const OUTCOMES = {
  completed: 'finished',
  failed: 'failed',
  interrupted: 'failed',
  stopped: undefined,
} as const;

export const sidebarHandlers: HandlerFactory<typeof sidebarCalls> = ({ home, viewers }) => {
  const heads = new HeadReader();
  home.turns.on('update', (id, update) => {
    if (update.type !== 'saved' || update.entry.type !== 'turn_end') return;
    const outcome = OUTCOMES[update.entry.status];
    if (outcome && home.turns.running(id)?.reader.thread.user_id === LOCAL_USER)
      viewers.toAll({ type: 'turn.outcome', id, outcome });
  });

  return {
    'sidebar.outline': (request) => home.picker.outline(request),
    'sidebar.heads': ({ folders }) => heads.readAll(folders),
  };
};
