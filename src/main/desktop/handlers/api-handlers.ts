import { app } from 'electron';
import type { ApiView } from '../../../shared/api.ts';
import { ClewError } from '../../../shared/errors.ts';
import { LOCAL_USER } from '../../../shared/ids.ts';
import type { apiCalls } from '../../../shared/ipc/api-calls.ts';
import { isFolder } from '../../disk/folders.ts';
import { ServerSwitch } from '../../http/switch.ts';
import { apiSettings } from '../../store/settings/api-settings.ts';
import { ApiTokens } from '../../store/settings/api-tokens.ts';
import { withEntry } from '../../store/settings/settings-store.ts';
import type { Desktop, Handlers } from './handlers.ts';

export function apiHandlers({ home }: Desktop): Handlers<typeof apiCalls> {
  const settings = apiSettings(home.settings);
  const tokens = new ApiTokens(home.paths.home, home.clock);
  const server = new ServerSwitch(home, console.error);
  // After the window has been asked for.
  void app.whenReady().then(() => setImmediate(() => void server.follow()));

  const view = async (): Promise<ApiView> => ({
    ...(await server.follow()),
    settings: settings.read(),
    users: tokens.holders(),
  });

  return {
    'api.view': view,
    'api.update': (change) => settings.update((now) => ({ ...now, ...change })).then(view),
    'api.grant': async ({ user_id, grant }) => {
      if (grant?.project && !isFolder(grant.project))
        throw new ClewError('invalid', 'project: There is no such folder');
      await settings.update((now) => ({
        ...now,
        grants: withEntry(now.grants, user_id, grant ?? undefined),
      }));
      return view();
    },
    'api.createToken': async ({ user_id }) => ({ token: await tokens.create(user_id), view: await view() }),
    'api.revoke': ({ user_id }) => tokens.revoke(user_id).then(view),
    'api.operatorToken': (request) => tokens.operator(request),
    'api.owners': async () => (await home.picker.owners()).filter((owner) => owner !== LOCAL_USER),
  };
}
