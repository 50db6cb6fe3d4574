// A server in this process, on the test world, with an operator and two users.
import { ApiSettings } from '../../../shared/api.ts';
import type { Home } from '../../home/open-home.ts';
import { apiSettings } from '../../store/settings/api-settings.ts';
import { ApiTokens } from '../../store/settings/api-tokens.ts';
import { test as base, type World } from '../../testing/home.ts';
import { startServer } from '../server.ts';
import { clientOf } from './clients.ts';

export { expect, gate } from '../../testing/home.ts';

async function createServed(world: World) {
  const tokens = new ApiTokens(world.home, world.clock);
  const keys = {
    ada: await tokens.create('ada'),
    bo: await tokens.create('bo'),
    operator: await tokens.operator({ rotate: false }),
  };
  const reported: string[] = [];

  async function serve(home: Home) {
    const server = await startServer(home, {
      host: '127.0.0.1',
      port: 0,
      report: (line) => reported.push(line),
    });
    home.beforeClose(() => server.stop());
    const { url } = server;
    return {
      ...server,
      ada: clientOf(url, keys.ada),
      bo: clientOf(url, keys.bo),
      operator: clientOf(url, keys.operator),
    };
  }

  return {
    ...(await serve(world.core)),
    tokens,
    keys,
    reported,
    /** A second server on the same home, as another process would be. */
    another: () => serve(world.reopen()),
    configure: (change: object) =>
      apiSettings(world.core.settings).update((now) => ApiSettings.parse({ ...now, ...change })),
  };
}

export const test = base.extend<{ api: Awaited<ReturnType<typeof createServed>> }>({
  api: async ({ world }, use) => use(await createServed(world)),
});
