import type { permissionCalls } from '../../../shared/ipc/permission-calls.ts';
import type { HandlerFactory } from './handlers.ts';

const rules = () => import('../../workspace/policy/edit-rules.ts');

export const permissionHandlers: HandlerFactory<typeof permissionCalls> = ({ home }) => ({
  'permissions.list': async ({ project }) => (await rules()).listRules(home, project),
  'permissions.sandboxProblem': async (thread) =>
    (await import('../../conversation/auto-problem.ts')).autoProblem(home, thread),
  'permissions.change': async (change) => (await rules()).changeRules(home, change),
  'permissions.trusted': ({ project }) => home.settings.projects.listTrusted(project),
  'permissions.trust': ({ project, content, trusted }) =>
    home.settings.projects.trust(project, content, trusted),
});
