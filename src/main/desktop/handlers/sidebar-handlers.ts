import { isDeepStrictEqual } from 'node:util';
import { LOCAL_USER } from '../../../shared/ids.ts';
import type { sidebarCalls } from '../../../shared/ipc/sidebar-calls.ts';
import type { TurnEnd } from '../../../shared/log/events.ts';
import type { Thread } from '../../../shared/thread.ts';
import { OutsideTurns } from '../../conversation/turn/outside-turns.ts';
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
  const outside = new OutsideTurns(home);

  function pushOutcome({ id, user_id }: Thread, status: TurnEnd['status']): void {
    const outcome = OUTCOMES[status];
    if (outcome && user_id === LOCAL_USER) viewers.toAll({ type: 'turn.outcome', id, outcome });
  }

  const withPrograms = () => home.programs.running().map(({ origin }) => origin.thread);
  let programs = withPrograms();
  const pushActivity = () =>
    viewers.toAll({ type: 'sidebar.activity', elsewhere: outside.running(), programs });

  home.turns.on('update', (id, update) => {
    if (update.type !== 'saved' || update.entry.type !== 'turn_end') return;
    const thread = home.turns.running(id)?.reader.thread;
    if (thread) pushOutcome(thread, update.entry.status);
  });
  home.changes.on('threads', (ids) => void outside.check(ids));
  home.programs.on('changed', () => {
    // Most changes are only more output.
    if (isDeepStrictEqual(programs, withPrograms())) return;
    programs = withPrograms();
    pushActivity();
  });
  outside.on('changed', pushActivity).on('ended', pushOutcome);

  return {
    'sidebar.outline': (request) => home.picker.outline(request),
    'sidebar.follow': () => outside.start().then(pushActivity),
    'turns.stopElsewhere': ({ id }) => outside.stop(id),
    'sidebar.heads': ({ folders }) => heads.readAll(folders),
  };
};
