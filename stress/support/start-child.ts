import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { createInterface } from 'node:readline';
import { inject } from 'vitest';

export function startChild(operation: string, env: object) {
  const child = spawn(process.execPath, [inject('childScript'), operation], {
    env: { ...env, ELECTRON_RUN_AS_NODE: '1' },
    stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
    detached: true,
  });
  const heard = { acknowledged: [], outcome: undefined };
  const lines = new EventEmitter();
  createInterface(child.stdout).on('line', (line) => {
    const { ready, acknowledged, outcome, call } = JSON.parse(line);
    if (call) return void lines.emit(`call ${call}`, outcome);
    if (outcome) heard.outcome = outcome;
    else if (!ready) heard.acknowledged.push(acknowledged);
    lines.emit(ready ? 'ready' : outcome ? 'finished' : 'acknowledged');
  });
  const closed = once(child, 'close');
  const until = (event: string) =>
    Promise.race([
      once(lines, event),
      closed.then(([, signal]) => heard.outcome ?? Promise.reject(new Error('It died.', { cause: signal }))),
    ]);
  const [ready, finished] = [until('ready'), until('finished')];
  for (const wait of [ready, finished]) wait.catch(() => undefined);
  let calls = 0;

  return {
    pid: child.pid,
    heard,
    finished,
    async begin(input: object) {
      await ready;
      child.send(input);
    },
    /** Of a child that serves. Resolves to undefined if it dies first, as it does after that many `writes`. */
    async ask(name: string, request: object, writes?: number) {
      const call = ++calls;
      child.send({ call, name, request, writes }, () => undefined);
      const [outcome] = await Promise.race([once(lines, `call ${call}`), closed.then(() => [])]);
      return outcome;
    },
    /** With its git processes. Resolves once all that it printed has been heard. */
    async kill() {
      if (child.exitCode === null && child.signalCode === null)
        process.kill(process.platform === 'win32' ? child.pid : -child.pid, 'SIGKILL');
      await closed;
    },
    [Symbol.asyncDispose]() {
      return this.kill();
    },
  };
}
