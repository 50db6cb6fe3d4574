import type { worktreeCalls } from '../../../shared/ipc/worktree-calls.ts';
import { removeWorktree } from '../../conversation/worktree/remove.ts';
import type { HandlerFactory } from './handlers.ts';

const offers = () => import('../../conversation/worktree/offer.ts');
const moves = () => import('../../conversation/worktree/apply.ts');

export const worktreeHandlers: HandlerFactory<typeof worktreeCalls> = ({ home, viewers }) => {
  const branching = new Map<string, AbortController>();
  /** No event of the thread tells of these changes to its folder. */
  const tellReview = (id: string) => viewers.toAll({ type: 'review.changed', id });

  return {
    'worktree.offer': async ({ project }) => (await offers()).offerOf(home, project),
    'worktree.branches': async ({ project }) => (await offers()).branchesFor(home, project),
    'worktree.atWorkIn': async ({ project }) => (await offers()).atWorkIn(home, project),
    'worktree.settings': ({ project }) => home.settings.projects.read(project).worktree ?? {},
    'worktree.saveSettings': async ({ project, change }) =>
      (await offers()).saveWorktreeSettings(home, project, change),
    'worktree.preview': async ({ id, again }) => (await moves()).previewApply(home, id, { again }),
    'worktree.apply': async ({ id, ...choice }) => (await moves()).applyWorktree(home, id, choice),
    'worktree.undoApply': async ({ id }) => (await moves()).undoApply(home, id),
    'worktree.bringIn': async ({ id }) => (await moves()).bringProjectIn(home, id),
    'worktree.makeBranch': async ({ id, ...request }) => {
      const stop = new AbortController();
      branching.set(id, stop);
      try {
        // Hooks need the PATH of the user's shell.
        const [{ branchWorktree }] = await Promise.all([
          import('../../conversation/worktree/branch.ts'),
          home.envComplete,
        ]);
        await branchWorktree(home, id, { ...request, signal: stop.signal });
      } finally {
        branching.delete(id);
        tellReview(id);
      }
    },
    'worktree.stopBranch': ({ id }) => branching.get(id)?.abort(),
    'worktree.remove': ({ id }) => removeWorktree(home, id).finally(() => tellReview(id)),
  };
};
