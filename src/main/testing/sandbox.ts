// A throwaway home, project and model server, and an environment that reaches nothing else.
import { execFileSync } from 'node:child_process';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { unlessMissing } from '../disk/fs-errors.ts';
import { COMPILE_CACHE } from './compile-cache.ts';
import { startModelServer } from './model-server.ts';

export type Sandbox = Awaited<ReturnType<typeof createSandbox>>;

export function writeFiles(folder: string, files: Record<string, string | Uint8Array>) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

/** The files at any depth whose bytes hold the text. */
export const filesHolding = (folder: string, text: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => unlessMissing(() => readFileSync(path))?.includes(text));

export async function createSandbox() {
  const root = realpathSync(mkdtempSync(join(process.env.CLEW_TEST_FOLDER ?? tmpdir(), 'clew-test-')));
  const [home, project, temporary] = [join(root, '.clew'), join(root, 'project'), join(root, 'tmp')];
  mkdirSync(project);
  mkdirSync(temporary);
  const model = await startModelServer();
  const { PATH, DISPLAY, XAUTHORITY, SystemRoot, PATHEXT, ComSpec, XDG_CACHE_HOME, HOME } = process.env;
  const env: Record<string, string | undefined> = {
    ...{ PATH, DISPLAY, XAUTHORITY, SystemRoot, PATHEXT, ComSpec },
    // The launcher looks for Electron in the real cache folder.
    XDG_CACHE_HOME: XDG_CACHE_HOME ?? join(HOME ?? root, '.cache'),
    ELECTRON_OVERRIDE_DIST_PATH: process.env.ELECTRON_OVERRIDE_DIST_PATH,
    TERM: 'dumb',
    LANG: 'C.UTF-8',
    HOME: root,
    USERPROFILE: root,
    ...{ TMPDIR: temporary, TEMP: temporary, TMP: temporary },
    CLEW_HOME: home,
    NODE_COMPILE_CACHE: COMPILE_CACHE,
    // Local servers are looked for at an address of ours that has none.
    OLLAMA_HOST: `${model.origin}/absent`,
    LMSTUDIO_BASE_URL: `${model.origin}/absent`,
  };
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid', ...args], {
      cwd: project,
      env,
      encoding: 'utf8',
    });

  return {
    root,
    home,
    project,
    model,
    env,
    git,
    /** Makes `mock/test-model`, on the scripted server, the default model. */
    connectModel(endpoint: object = {}) {
      const settings = {
        model: 'mock/test-model',
        endpoints: { mock: { base_url: model.url, ...endpoint } },
      };
      writeFiles(home, { 'settings.json': JSON.stringify(settings) });
    },
    write: (files: Record<string, string | Uint8Array>) => writeFiles(project, files),
    read: (name: string) => readFileSync(join(project, name), 'utf8'),
    /** Makes the project a repository with these files committed. */
    commit(files: Record<string, string>) {
      writeFiles(project, files);
      git('init', '-q', '-b', 'main');
      git('add', '-A');
      git('commit', '-qm', 'Start');
    },
    logPath: (id: string) => join(home, 'threads', `${id}.jsonl`),
    /** The events of a thread's log, without its header. */
    events: (id: string) =>
      readFileSync(join(home, 'threads', `${id}.jsonl`), 'utf8')
        .trimEnd()
        .split('\n')
        .slice(1)
        .map((line) => JSON.parse(line)),
    async remove() {
      await model.close();
      rmSync(root, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
