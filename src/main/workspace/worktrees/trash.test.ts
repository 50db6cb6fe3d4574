import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';

// Root may remove anything, so the work is done by a process that has given that up.
const SCRIPT = `
  import fs from 'node:fs';
  import { tmpdir } from 'node:os';
  import { Trash } from '${new URL('trash.ts', import.meta.url).href}';
  if (process.getuid() === 0) process.setuid(65534);
  using root = fs.mkdtempDisposableSync(tmpdir() + '/clew-test-');
  process.chdir(root.path);
  fs.mkdirSync('outside', 0o555);
  for (let module = 0; module < 20; module++) {
    const folder = 'worktree/cache/' + module;
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(folder + '/code.go', '');
    fs.symlinkSync(root.path + '/outside', folder + '/link');
    if (module % 2) fs.chmodSync(folder, module % 3 ? 0o555 : 0);
  }
  const trash = new Trash('trash');
  await trash.add('worktree');
  await trash.empty();
  console.log(JSON.stringify([fs.readdirSync('trash'), fs.statSync('outside').mode & 0o200]));
`;

test.skipIf(process.platform === 'win32')('read-only folders go too, and no link is followed', () => {
  const output = execFileSync(process.execPath, ['--input-type=module', '-e', SCRIPT], { encoding: 'utf8' });
  expect(JSON.parse(output)).toEqual([[], 0]);
});
