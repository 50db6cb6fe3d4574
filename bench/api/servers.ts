// `clew serve` and `opencode serve` on the same conversations, and a server that does nothing.
import { installOpencode } from '../../src/main/agents/acp/testing/opencode.ts';
import { ApiTokens } from '../../src/main/store/settings/api-tokens.ts';
import { createSandbox } from '../../src/main/testing/sandbox.ts';
import { systemClock } from '../../src/shared/clock.ts';
import { writeClewThread } from '../histories/write-clew.ts';
import { FLOORS, clewCommand, onElectron } from '../launchers.ts';
import { seedOpencode, type Conversation } from './seed.ts';
import { ServerProcess } from './server-process.ts';

export type Servers = Awaited<ReturnType<typeof startServers>>;

export async function startServers(conversations: Conversation[]) {
  await using stack = new AsyncDisposableStack();
  const sandbox = stack.adopt(await createSandbox(), ({ remove }) => remove());
  const { root, home, project: cwd, env, model } = sandbox;
  sandbox.connectModel();
  const token = await new ApiTokens(home, systemClock).operator({ rotate: false });
  const headers = { authorization: `Bearer ${token}` };
  const serve = ['serve', '--port', '0'];
  const server = (command: [string, ...string[]], more = {}) =>
    stack.use(new ServerProcess({ command, cwd, env: { ...env, ...more }, headers }));

  const clew = server(clewCommand(...serve));
  const peer = server(['opencode', ...serve, '--hostname', '127.0.0.1'], installOpencode(sandbox).env);
  const floor = server(onElectron('--require', FLOORS.checkLogs, FLOORS.bareServer));

  await peer.start();
  await peer.ask('/session', {});
  await peer.stop();
  seedOpencode(root, conversations);
  for (const { id, ...shape } of conversations) writeClewThread(home, id, shape);
  // Clew makes its sidecars and its cache as it writes. For files that were put there, it does so now.
  await clew.start();
  await clew.ask('/v1/search?q=lock');

  const running = stack.move();
  return { clew, peer, floor, model, [Symbol.asyncDispose]: () => running.disposeAsync() };
}
