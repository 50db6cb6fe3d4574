// The built app and the built command line, as processes, on a throwaway home.
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { _electron, test as base, type ElectronApplication, type Page } from '@playwright/test';
import { findElectron } from '../../build/electron.mjs';
import { createSandbox, type Sandbox } from '../../src/main/testing/sandbox.ts';

export { expect } from '@playwright/test';
export { gate } from '../../src/main/testing/model-server.ts';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const LAUNCHER = `${ROOT}build/clew.mjs`;

export interface App {
  electron: ElectronApplication;
  page: Page;
  /** SIGKILL, as in a crash. */
  kill(): Promise<void>;
  quit(): Promise<void>;
}

interface CliOptions {
  env?: Record<string, string>;
  input?: string | Uint8Array;
  cwd?: string;
}

function createClew(sandbox: Sandbox) {
  const apps = new Set<App>();
  const children = new Set<ChildProcess>();
  const pageErrors: string[] = [];

  /** Opens the window. With `project: true`, on the sandbox's project, as `clew FOLDER` does. */
  async function launch({ project = false, env = {}, args = [] as string[] } = {}): Promise<App> {
    const electron = await _electron.launch({
      executablePath: findElectron().binary,
      args: [
        ROOT,
        ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
        ...(project ? [`--project=${sandbox.project}`] : []),
        ...args,
      ],
      env: { ...sandbox.env, ...env },
      colorScheme: null,
    });
    const child = electron.process();
    const page = await electron.firstWindow();
    page.on('pageerror', (error) => pageErrors.push(String(error.stack)));
    const app: App = {
      electron,
      page,
      async kill() {
        apps.delete(app);
        if (child.exitCode !== null || child.signalCode !== null) return;
        // Playwright starts it as the leader of a process group.
        process.kill(-child.pid, 'SIGKILL');
        await once(child, 'exit');
      },
      async quit() {
        await electron.close();
        apps.delete(app);
      },
    };
    apps.add(app);
    return app;
  }

  /** Starts `clew`. `output` grows as it prints, and `done` gives the end of it. */
  function start(args: string[], { env, input, cwd = sandbox.project }: CliOptions = {}) {
    const child = spawn(process.execPath, [LAUNCHER, ...args], {
      cwd,
      env: { ...sandbox.env, ...env },
      detached: true,
    });
    children.add(child);
    const output = { stdout: '', stderr: '' };
    child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
    child.stdin.on('error', () => {}).end(input);
    const done = once(child, 'close').then(([code]) => {
      children.delete(child);
      return { code, ...output };
    });
    return { child, output, done, kill: () => process.kill(-child.pid, 'SIGKILL') };
  }

  const cli = (args: string[], options?: CliOptions) => start(args, options).done;

  /** Runs a command with `--json`, and fails unless it succeeds. */
  async function json(args: string[], options?: CliOptions) {
    const { code, stdout, stderr } = await cli([...args, '--json'], options);
    if (code !== 0) throw new Error(`clew ${args.join(' ')} exited with ${code}: ${stderr}`);
    return JSON.parse(stdout);
  }

  async function cleanUp() {
    for (const app of apps) await app.kill();
    for (const child of children) process.kill(-child.pid, 'SIGKILL');
    await sandbox.remove();
    if (pageErrors.length > 0) throw new Error(`The page threw:\n${pageErrors.join('\n')}`);
  }

  return { ...sandbox, launch, start, cli, json, cleanUp };
}

export type Clew = ReturnType<typeof createClew>;

export const test = base.extend<{ clew: Clew }>({
  clew: async ({ playwright }, use) => {
    void playwright;
    const clew = createClew(await createSandbox());
    await use(clew);
    await clew.cleanUp();
  },
});
