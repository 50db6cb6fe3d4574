import { basename } from 'node:path';
import { pack } from '../../../shared/ipc/call.ts';
import type { reviewCalls } from '../../../shared/ipc/review-calls.ts';
import { commit, revert, stopCommit, undo } from '../../conversation/review/act.ts';
import { diffsOf, imageOf, linesOf, listChanges, statsOf } from '../../conversation/review/review.ts';
import { editorSettings } from '../../store/settings/editor-settings.ts';
import { ReviewWatch } from '../review-watch.ts';
import type { HandlerFactory } from './handlers.ts';

export const reviewHandlers: HandlerFactory<typeof reviewCalls> = ({ home, viewers }) => {
  const watch = new ReviewWatch(home, viewers);
  const open = () => import('../../conversation/review/open.ts');
  /** Hooks, filters and editors need the PATH of the user's shell. */
  const asUser = async <T>(work: () => Promise<T>) => {
    await home.envComplete;
    return work();
  };

  return {
    'review.list': (request) => listChanges(home, request).then(pack),
    'review.watch': ({ id }, viewer) => watch.watch(viewer, id),
    'review.diffs': (request) => diffsOf(home, request).then(pack),
    'review.lines': (request) => linesOf(home, request),
    'review.image': (request) => imageOf(home, request),
    'review.stats': ({ ids }) => statsOf(home, ids),
    'review.revert': (request) => asUser(() => revert(home, request)),
    'review.undo': ({ id, seq }) => undo(home, id, seq),
    'review.commit': (request) => asUser(() => commit(home, request)),
    'review.stopCommit': ({ id }) => stopCommit(home, id),
    'files.find': async ({ id, paths }) => (await open()).findFiles(home, id, paths),
    'files.open': ({ id, ...file }) => asUser(async () => (await open()).openFile(home, id, file)),
    'files.openTerminal': ({ id }) => asUser(async () => (await open()).openFolderInTerminal(home, id)),
    'openWith.get': () =>
      asUser(async () => {
        const { detect } = await import('../../workspace/editors/launch.ts');
        const found = async (kind: 'editor' | 'terminal') => {
          const [command] = (await detect(kind, home.env)) ?? [];
          return command === undefined ? null : basename(command);
        };
        const settings = editorSettings(home.settings).read();
        return { ...settings, found: { editor: await found('editor'), terminal: await found('terminal') } };
      }),
    'openWith.set': (change) =>
      editorSettings(home.settings).update((settings) => ({ ...settings, ...change })),
  };
};
