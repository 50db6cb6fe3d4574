// A real repository and a real engine in a temporary folder.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { systemClock } from '../../../../shared/clock.ts';
import { Checkpoints } from '../checkpoints.ts';
import { CheckpointStore } from '../snapshots/store.ts';

export const run = promisify(execFile);

/** Shell functions that every script may use. */
const PRELUDE = `
  set -e; umask 022
  put() { mkdir -p "$(dirname -- "./$1")"; printf '%b\\n' "\${2-$1}" > "./$1"; }
  save() { git add -A; git commit -q --allow-empty -m saved; }
  repo() { git init -q -b main "$@"; }
  starter() { put one.txt; put two.txt; put app/main.js; }
`;
export const STARTER = 'repo; starter; save';

const IDENTITY = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((role) => [
    [`GIT_${role}_NAME`, 'Test'],
    [`GIT_${role}_EMAIL`, 'test@example.invalid'],
  ]),
);

/** Every path under the folder, with its kind, permissions and content. A nested .git is only noted. */
export function pictureOf(root: string): Record<string, string> {
  const entries: [string, string][] = [];
  const visit = (path: string) => {
    const place = Buffer.concat([Buffer.from(root), Buffer.from(`/${path}`, 'latin1')]);
    const stats = fs.lstatSync(place);
    const mode = (stats.mode & 0o7777).toString(8);
    const orDenied = <T>(read: () => T, denied: T) => {
      try {
        return read();
      } catch (error) {
        if (error.code !== 'EACCES') throw error;
        return denied;
      }
    };
    if (path.endsWith('/.git')) entries.push([path, 'repository']);
    else if (stats.isSymbolicLink()) entries.push([path, `link to ${fs.readlinkSync(place, 'latin1')}`]);
    else if (stats.isFile()) {
      const digest = orDenied(() => createHash('md5').update(fs.readFileSync(place)).digest('hex'), 'denied');
      entries.push([path, `file ${mode} ${digest}`]);
    } else if (stats.isDirectory()) {
      entries.push([path || '.', `folder ${mode}`]);
      for (const name of orDenied(() => fs.readdirSync(place, 'latin1'), []))
        if (path || name !== '.git') visit(path ? `${path}/${name}` : name);
    } else entries.push([path, 'special']);
  };
  visit('');
  return Object.fromEntries(entries);
}

export const openEngine = (storesFolder: string, home: string, options = {}) =>
  new Checkpoints({
    storesFolder,
    home,
    rescueFolder: join(home, 'rescued'),
    excluded: [],
    clock: systemClock,
    sizeLimit: () => Infinity,
    onEvicted: () => undefined,
    ...options,
  });

export class Sandbox {
  readonly folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'clew-checkpoints-')));
  worktree = join(this.folder, 'project');
  root = join(this.folder, 'home', 'checkpoints');
  excluded: string[] = [];
  sizeLimit = Infinity;
  engine = this.#open();
  #seq = 0;

  static async with(script = STARTER): Promise<Sandbox> {
    const sandbox = new Sandbox();
    fs.mkdirSync(sandbox.worktree);
    await sandbox.sh(script);
    return sandbox;
  }

  get store(): CheckpointStore {
    return CheckpointStore.of(this.root, this.worktree);
  }

  async sh(script: string, cwd = this.worktree): Promise<string> {
    const env = { PATH: process.env.PATH, HOME: this.folder, GIT_CONFIG_NOSYSTEM: '1', ...IDENTITY };
    return (await run('bash', ['-c', PRELUDE + script], { cwd, env })).stdout;
  }

  read(path: string): string {
    return fs.readFileSync(join(this.worktree, path), 'utf8');
  }

  picture(): Record<string, string> {
    return pictureOf(this.worktree);
  }

  /** As after a restart: nothing is remembered but what is on disk. */
  async restart(): Promise<void> {
    await this.engine.close();
    this.engine = this.#open();
  }

  /** Takes a turn's checkpoint. */
  async start(thread = 'thread') {
    const seq = ++this.#seq;
    const turn = { root: this.worktree, thread, seq, prompt_seq: seq };
    return { ...turn, point: { seq }, ...(await this.engine.checkpoint(turn)) };
  }

  /** One step of the turn: a command, unless `fields` say otherwise. */
  async step(turn, work: () => unknown, fields = {}) {
    const step = {
      id: `step ${++this.#seq}`,
      began: Date.now(),
      command: true,
      external: false,
      paths: [],
      ...fields,
    };
    await this.engine.beginStep({ ...turn, step });
    await work();
    await this.engine.endStep({ ...turn, id: step.id, ended: Date.now() });
    return { point: { seq: this.#seq, step: step.id } };
  }

  /** A whole turn, in which the agent runs the script. */
  async turn(script: string, thread = 'thread', project = this.worktree) {
    const turn = await this.start(thread);
    if (script) await this.step(turn, () => this.sh(script, project));
    return { ...turn, ...(await this.engine.changesOfAttempt(turn)) };
  }

  /** `to` is a turn, a step, or an earlier restore, which is then undone. */
  async begin({ point, thread = 'thread' }, choices = {}) {
    const seq = ++this.#seq;
    const report = await this.engine.beginRestore({ root: this.worktree, thread, point, seq, ...choices });
    return { ...report, thread, point: { seq, undo_point: report?.undo_point } };
  }

  async restore(to, choices = {}) {
    const report = await this.begin(to, choices);
    await this.engine.commitRestore(this.worktree);
    return report;
  }

  preview({ point, thread = 'thread' }, choices = {}) {
    return this.engine.preview({ root: this.worktree, thread, point, ...choices });
  }

  async kept(thread = 'thread'): Promise<number[]> {
    return (await this.engine.list({ root: this.worktree, thread })).map(({ seq }) => seq);
  }

  forget(thread = 'thread', keepPrompts = []) {
    return this.engine.forget({ thread, keepPrompts });
  }

  /** Whether any object or plain file of the store holds the text. */
  async storeHolds(text: string): Promise<boolean> {
    if (!this.store.exists()) return false;
    const objects = await this.store.git(['cat-file', '--batch-all-objects', '--batch']);
    return objects.includes(text) || (await this.sh(`grep -rlF '${text}' '${this.root}' || true`)) !== '';
  }

  #open(): Checkpoints {
    return openEngine(this.root, this.folder, { excluded: this.excluded, sizeLimit: () => this.sizeLimit });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.engine.close();
    await this.sh('chmod -R u+rwx .; rm -rf "$PWD"', this.folder);
  }
}
