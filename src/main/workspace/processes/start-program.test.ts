import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { describe, expect, test } from 'vitest';
import { isRunning } from '../../testing/processes.ts';

function hostRunning(code) {
  const module = JSON.stringify(new URL('start-program.ts', import.meta.url).href);
  const script = `const { startProgram } = await import(${module}); ${code}`;
  return spawn(process.execPath, ['--input-type=module', '-e', script], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
}

describe.runIf(process.platform === 'linux')('the watchdog', () => {
  test('ends every program of a killed Clew, with what left its group or lost its parent', async () => {
    const host = hostRunning(`
      for (const line of ['echo $$; exec sleep 600', 'setsid sleep 600 & echo $!; (sleep 600 & echo $!); wait'])
        startProgram('sh', ['-c', line], { stdio: 'inherit' });`);
    let output = '';
    host.stdout.on('data', (chunk) => (output += chunk));
    await expect.poll(() => output).toMatch(/^(\d+\n){3}$/);
    const pids = output.trim().split('\n');
    expect(pids.filter(isRunning)).toHaveLength(3);
    host.kill('SIGKILL');
    await expect.poll(() => pids.filter(isRunning)).toEqual([]);
  });

  test('ends the daemons of a command that has exited, even one with no environment', async () => {
    const host = hostRunning(`
      const { ShellProcess } = await import(${JSON.stringify(new URL('shell-process.ts', import.meta.url).href)});
      const command = '(setsid env -i sleep 600 >/dev/null 2>&1 & echo $!)';
      const clock = { after: (ms, callback) => (setTimeout(callback, ms), () => undefined) };
      let output = '';
      for await (const text of (await ShellProcess.start({ command, folder: '/', env: process.env, clock })).read())
        output += text;
      console.log(output);`);
    const pid = Number(await once(host.stdout, 'data'));
    expect(isRunning(pid)).toBe(true);
    host.kill('SIGKILL');
    await expect.poll(() => isRunning(pid)).toBe(false);
  });

  test('ends the daemons of an agent or a server when Clew quits', async () => {
    const host = hostRunning(`
      const { PipedProgram } = await import(${JSON.stringify(new URL('piped-program.ts', import.meta.url).href)});
      const args = ['-c', 'setsid sh -c "sleep 600 >/dev/null 2>&1 & echo \\\\$!"'];
      const clock = { after: (ms, callback) => (setTimeout(callback, ms), () => undefined) };
      const program = await PipedProgram.start({ command: 'sh', args, folder: '/', env: process.env, secrets: [] }, clock);
      program.output.pipe(process.stdout);
      setInterval(() => undefined, 1000);`);
    const pid = Number(await once(host.stdout, 'data'));
    expect(isRunning(pid)).toBe(true);
    host.kill('SIGTERM');
    await expect.poll(() => isRunning(pid)).toBe(false);
  });

  test('does not keep Clew from ending', async () => {
    expect(await once(hostRunning(`startProgram('true', [], {});`), 'exit')).toEqual([0, null]);
  });
});
