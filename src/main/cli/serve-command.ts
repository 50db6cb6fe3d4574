import { setImmediate } from 'node:timers/promises';
import { messageOf } from '../../shared/errors.ts';
import { openHome } from '../home/open-home.ts';
import { startServer } from '../http/server.ts';
import { apiSettings } from '../store/settings/api-settings.ts';
import { print, printJson, STOP_SIGNALS, tell } from './terminal.ts';

/** Resolves once a signal has stopped the server and its turns are saved. */
export async function serve(flags: { host?: string; port?: number; json?: true }): Promise<void> {
  const stopped = new Promise((resolve) => {
    for (const signal of STOP_SIGNALS) process.on(signal, resolve);
  });
  // No workers: the cache is rebuilt in short slices anyway, and without one the server starts sooner and is smaller.
  await using home = openHome({ env: process.env });
  const { host, port } = { ...apiSettings(home.settings).read(), ...flags };
  const report = (line: string) => tell(`clew: ${line}`);
  const server = await startServer(home, { host, port, report });
  home.beforeClose(() => server.stop());
  home.changes.on('sweep', (problems) => problems.forEach(report));
  if (flags.json) printJson({ url: server.url });
  else print(`listening on ${server.url}\n`);
  // Setting up the watcher takes longer than filling the list, which is what a first request waits for.
  const filled = home.picker.listComplete({ limit: 1 }).catch(() => undefined);
  if (await Promise.race([stopped.then(() => true), filled.then(() => setImmediate(false))])) return;
  home.keepUp().catch((error: unknown) => report(messageOf(error)));
  await stopped;
}
