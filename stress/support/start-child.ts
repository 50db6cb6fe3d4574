import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { chmodSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { build } from 'vite';
import manifest from '../../package.json' with { type: 'json' };

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** Bundles child.ts, since loading it from source would cost more than all that it does. */
export async function buildChild() {
  // Below node_modules, from where it finds the native packages.
  const cache = join(ROOT, 'node_modules', '.cache');
  mkdirSync(cache, { recursive: true });
  const folder = mkdtempSync(join(cache, 'stress-'));
  chmodSync(folder, 0o755);
  await build({
    configFile: false,
    root: ROOT,
    logLevel: 'error',
    ssr: { noExternal: true, external: Object.keys(manifest.dependencies) },
    build: { ssr: 'stress/support/child.ts', outDir: folder, target: 'esnext' },
  });
  writeFileSync(join(folder, 'package.json'), '{"type":"module"}');
  // Node saves its compile cache on exit, which a killed process never reaches.
  const entry = `import m from 'node:module'; m.enableCompileCache(${JSON.stringify(join(folder, 'compiled'))}); process.once('message', () => m.flushCompileCache()); await import('./child.js');`;
  writeFileSync(join(folder, 'main.js'), entry);
  return { script: join(folder, 'main.js'), remove: () => rmSync(folder, { recursive: true }) };
}

export function startChild(script: string, operation: string, env: object) {
  const child = spawn(process.execPath, [script, operation], {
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
