import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { editorSettings } from '../../store/settings/editor-settings.ts';
import { expect, test } from '../../testing/home.ts';
import { exists, run } from '../rewind/testing/work.ts';
import { findFiles, openFile, openFolderInTerminal } from './open.ts';

const ODD = '-a $(touch ran) {line} & b.sh';

test('paths are found from the folder or the root, and reach the editor as text', async ({ world }) => {
  world.commit({ top: '', [`sub/${ODD}`]: '#!/bin/sh\ntouch ran\n' });
  const [sub, bin] = [join(world.project, 'sub'), join(world.root, 'my bin')];
  const id = await run(world, 'true', null, { project: sub });
  const file = join(sub, ODD);
  const top = join(world.project, 'top');
  expect(await findFiles(world.core, id, [ODD, 'top', '~/project/top', 'sub', 'no', 'a\0b'])).toEqual([
    file,
    top,
    top,
    null,
    null,
    null,
  ]);

  const host = { ...world.core, env: { PATH: bin } };
  await expect(openFile(host, id, { path: ODD })).rejects.toThrow('No editor was found');
  const recording = `#!/bin/sh\nprintf '%s\\n' "$PWD" "$@" > '${world.root}/opened'\n`;
  for (const [name, script] of Object.entries({ code: recording, xterm: recording, mine: recording })) {
    world.write({ [`../my bin/${name}`]: script });
    chmodSync(join(bin, name), 0o755);
  }
  const expectOpened = (...lines) => expect.poll(() => world.read('../opened')).toBe(`${lines.join('\n')}\n`);
  const useEditor = (editor) => editorSettings(host.settings).update((settings) => ({ ...settings, editor }));
  await openFile(host, id, { path: ODD, line: 7 });
  await expectOpened(sub, '--goto', `${file}:7:1`);
  await useEditor(`"${bin}/mine" +{line} {file}`);
  await openFile(host, id, { path: ODD, line: 7 });
  await expectOpened(sub, '+7', file);
  await openFolderInTerminal(host, id);
  await expectOpened(sub);
  expect(exists(world, 'sub/ran')).toBe(false);

  await useEditor('missing');
  await expect(openFile(host, id, { path: ODD })).rejects.toThrow('missing was not found on PATH');
  await expect(openFile(host, id, { path: 'no' })).rejects.toThrow('no is not there');
});
