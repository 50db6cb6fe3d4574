// A real project and its store in a temporary folder.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { systemClock } from '../../../../../shared/clock.ts';
import { FileTree } from '../file-tree.ts';
import { ProjectTree } from '../project-tree.ts';

const PRELUDE = `
  set -e; umask 022
  put() { mkdir -p "$(dirname -- "./$1")"; printf '%s' "\${2-$1}" > "./$1"; }
  save() { git add -A; git -c user.name=Test -c user.email=test@example.invalid commit -qm saved; }
  sparse() { mkdir -p "$(dirname -- "./$1")"; dd if=/dev/null of="$1" bs=1048576 seek="$2" 2> /dev/null; }
`;
export const REPOSITORY = 'git init -q -b main; put one; put app/main; save';

export async function projectWith(script = REPOSITORY, options = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'clew-snapshots-')));
  const root = join(folder, 'project');
  const opened: ProjectTree[] = [];
  const sh = (commands: string, cwd = root) =>
    execFileSync('bash', ['-c', PRELUDE + commands], {
      cwd,
      env: { PATH: process.env.PATH, HOME: folder, GIT_CONFIG_NOSYSTEM: '1' },
      encoding: 'utf8',
    });
  /** As another process would: it shares only what is on disk. */
  const open = async (overrides = {}, at = root) => {
    const defaults = { storesFolder: join(folder, 'stores'), excluded: [], home: folder, clock: systemClock };
    const tree = new ProjectTree(at, { ...defaults, ...options, ...overrides });
    opened.push(tree);
    await tree.ensureStore();
    return tree;
  };
  onTestFinished(() => {
    for (const tree of opened) tree.close();
    sh('rm -rf "$PWD"', folder);
  });
  mkdirSync(root);
  sh(script);
  const tree = await open();
  const git = async (...args: string[]) => (await tree.store.gitWithIndex(args)).toString();
  const filesOf = async (snapshot: { tree: string }, store = tree.store) =>
    (await FileTree.read(store, snapshot.tree)).filesAt('').sort();
  /** Every file of the store, with its checksum. */
  const listStore = () => sh('find . -type f -exec cksum {} + | sort', tree.store.folder);
  return { folder, root, tree, sh, open, git, filesOf, listStore };
}
