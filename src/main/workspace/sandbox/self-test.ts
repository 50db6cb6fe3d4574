// Proves the whole chain on this machine, with files and a server of its own, before any command is trusted to it.
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { ClewError } from '../../../shared/errors.ts';
import { realPath } from '../../disk/real-path.ts';
import { removeTree } from '../../disk/remove-tree.ts';
import { outputsOf, startProgram } from '../processes/start-program.ts';
import type { Ask } from './network/hosts.ts';
import { expose, guard } from './layout/layout.ts';
import { portOf } from './network/network.ts';
import { ThreadSandbox, type ThreadSandboxParts } from './thread-sandbox.ts';

/** It prints what it finds wrong, and "done". Its arguments are the ports of a server that is allowed, and of one that is not. */
const CHECKS = `
exec 2>/dev/null
echo >made || echo 'a command cannot write in the project'
echo >kept && echo 'a protected file can be changed'
echo >../outside && echo 'a command can write outside the project'
read -r <secret && echo 'a secret file can be read'
read -r <../.keys && echo 'keys in the home folder can be read'
[[ $(</proc/self/status) =~ CapEff:.0{16} ]] || echo 'a command keeps its privileges'
get() { exec 3<>"/dev/tcp/127.0.0.1/$1" && printf 'GET %s HTTP/1.1\\r\\nHost: localhost\\r\\n\\r\\n' "$2" >&3 && read -r _ status _ <&3 && echo "$status"; }
[[ $(get "\${http_proxy##*:}" "http://127.0.0.1:$1/") == 204 ]] || echo 'the proxy does not answer'
[[ $(get "$2" /) == 204 ]] && echo 'a port that was not allowed can be reached'
echo done`;

async function startServer() {
  const server = createServer((_request, response) => response.writeHead(204, { connection: 'close' }).end());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { port: portOf(server), [Symbol.dispose]: () => void server.close() };
}

/** Rejects with what is wrong. */
export async function selfTest(parts: Omit<ThreadSandboxParts, 'folder' | 'homes'>): Promise<void> {
  const root = realPath(mkdtempSync(join(tmpdir(), 'clew-sandbox-')));
  const [home, project] = [join(root, 'home'), join(root, 'home', 'project')];
  const sandbox = new ThreadSandbox({ ...parts, env: {}, homes: [home], folder: join(root, 'thread') });
  try {
    mkdirSync(project, { recursive: true });
    for (const name of ['kept', 'secret', '../.keys']) writeFileSync(join(project, name), 'text\n');
    using allowed = await startServer();
    using refused = await startServer();
    const ask: Ask = (action) =>
      Promise.resolve('port' in action && action.port === allowed.port ? null : { why: '' });
    const layout = {
      mounts: expose('writable', project),
      guards: [...guard('read_only', join(project, 'kept')), ...guard('hidden', join(project, 'secret'))],
    };
    await sandbox.getReady();
    const { program, args, cwd, env } = await sandbox.confine(
      {
        program: '/bin/bash',
        args: ['-c', CHECKS, 'bash', String(allowed.port), String(refused.port)],
        cwd: project,
        env: {},
      },
      layout,
      { onQuestion: () => undefined, onNotice: () => undefined },
      ask,
    );
    const { stdout, stderr } = outputsOf(
      startProgram(program, args, { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] }),
    );
    const [first] = (await Promise.all([text(stdout), text(stderr)])).join('').split('\n');
    if (first !== 'done' || !existsSync(join(project, 'made')))
      throw new ClewError('unavailable', `Its self-test failed: ${first || 'no command ran'}`);
  } finally {
    await sandbox.close();
    await removeTree(root);
  }
}
