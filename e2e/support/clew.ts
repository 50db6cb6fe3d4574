// The built app and the built command line, as processes, on a throwaway home.
import { spawnSync, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { _electron, chromium, test as base, type ElectronApplication, type Page } from '@playwright/test';
// It can start the .cmd file that `clew` is on Windows.
import spawn from 'cross-spawn';
import { findElectron } from '../../build/electron.mjs';
import { createSandbox, type Sandbox } from '../../src/main/testing/sandbox.ts';
import { CAN_START_DISPLAYS, startDisplay } from './display.ts';

export { expect } from '@playwright/test';
export { gate } from '../../src/main/testing/model-server.ts';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const LAUNCHER = `${ROOT}build/clew.mjs`;

/** An installed copy to test in place of this checkout: its `clew`, and its npm package or packaged program. */
const { CLEW_TEST_COMMAND, CLEW_TEST_APP = ROOT } = process.env;
export const PACKAGED = statSync(CLEW_TEST_APP).isFile() && CLEW_TEST_APP;
export const COMMAND = CLEW_TEST_COMMAND ?? `${ROOT}bin/clew`;
export const THROUGH_NODE = process.platform === 'win32' || process.env.CLEW_TEST_NO_SCRIPTS === '1';

/** Each process here is started as the leader of a group. */
export function killGroup(pid: number) {
  if (process.platform === 'win32') spawnSync('taskkill', ['/pid', String(pid), '/t', '/f']);
  else process.kill(-pid, 'SIGKILL');
}

async function startFromFolder(args: string[], env: Sandbox['env']) {
  const electron = await _electron.launch({
    executablePath: findElectron().binary,
    args: [CLEW_TEST_APP, ...args],
    env,
    colorScheme: null,
    timeout: 0,
  });
  return { electron, child: electron.process(), page: await electron.firstWindow({ timeout: 0 }) };
}

/** Its fuses keep a debugger out of the main process, so a test has only the page. */
async function startPackaged(args: string[], env: Sandbox['env']) {
  const child = spawn(CLEW_TEST_APP, ['--remote-debugging-port=0', ...args], { env, detached: true });
  const address = await new Promise<string>((resolve, reject) => {
    let said = '';
    child.stderr.on('data', (text) => {
      const [found] = /ws:\S+(?=\s)/.exec((said += text)) ?? [];
      if (found) resolve(found);
    });
    child.on('error', reject).on('exit', () => reject(new Error(said)));
  });
  const [context] = (await chromium.connectOverCDP(address)).contexts();
  return { electron: undefined, child, page: context.pages()[0] ?? (await context.waitForEvent('page')) };
}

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
    const startApp = PACKAGED ? startPackaged : startFromFolder;
    const { electron, child, page } = await startApp(
      [
        ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
        ...(project ? [`--project=${sandbox.project}`] : []),
        ...args,
      ],
      { ...sandbox.env, ...env },
    );
    // The test's own limit is the only one.
    page.setDefaultTimeout(0);
    page.on('pageerror', (error) => pageErrors.push(String(error.stack)));
    const app: App = {
      electron,
      page,
      async kill() {
        apps.delete(app);
        if (child.exitCode !== null || child.signalCode !== null) return;
        killGroup(child.pid);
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
    const child = spawn(COMMAND, args, {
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
    return { child, output, done, kill: () => killGroup(child.pid) };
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
    for (const child of children) killGroup(child.pid);
    await sandbox.remove();
    if (pageErrors.length > 0) throw new Error(`The page threw:\n${pageErrors.join('\n')}`);
  }

  return { ...sandbox, launch, start, cli, json, cleanUp };
}

export type Clew = ReturnType<typeof createClew>;

export const test = base.extend<{ clew: Clew }, { display: void }>({
  display: [
    async ({ headless }, use) => {
      const display = CAN_START_DISPLAYS && headless ? await startDisplay('1600x1000') : undefined;
      if (display) process.env.DISPLAY = display.name;
      await use();
      display?.stop();
    },
    { scope: 'worker', auto: true },
  ],
  clew: async ({ playwright }, use) => {
    void playwright;
    const clew = createClew(await createSandbox());
    await use(clew);
    await clew.cleanUp();
  },
});
