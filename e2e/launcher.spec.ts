// The `clew` command as it is installed. build/check-install.mjs runs these on each kind of install.
import { execFileSync } from 'node:child_process';
import { readlinkSync } from 'node:fs';
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { writeFiles } from '../src/main/testing/sandbox.ts';
import { PICTURE } from '../src/main/transfer/testing/histories.ts';
import { expect, killGroup, PACKAGED, test, THROUGH_NODE } from './support/clew.ts';
import { openWindow } from './window/drive.ts';

test('ripgrep, the image library, locks and SQLite all work, from the command and the window', async ({
  clew,
}) => {
  clew.connectModel();
  clew.commit({ 'kiln.txt': 'fired at 1200 degrees\n' });
  clew.write({ 'glaze.png': PICTURE });
  clew.model.reply({ call: 'grep', input: { pattern: 'degrees' } });
  clew.model.reply('It is stoneware.');
  const { text } = await clew.json(['run', '--save', '--attach', 'glaze.png', 'How hot?']);
  expect(text).toBe('It is stoneware.');
  expect(JSON.stringify(clew.model.requests.at(-1).messages)).toMatch(/data:image\/png.*fired at 1200/);
  expect((await clew.json(['search', 'stoneware'])).items).toHaveLength(1);

  const ui = await openWindow(clew, { project: true });
  await expect(ui.sidebar).toContainText('How hot?');
  await ui.composer.pressSequentially('@kil');
  await expect(ui.page.getByRole('option', { name: /kiln\.txt/ })).toBeVisible();
});

test('a file named *.asar is a file like any other', async ({ clew }) => {
  clew.connectModel();
  clew.commit({ 'app.asar': 'first\n' });
  clew.model.reply({ call: 'read', input: { path: 'app.asar' } });
  clew.model.reply({ call: 'write', input: { path: 'app.asar', content: 'second\n' } });
  clew.model.reply({ call: 'shell', input: { command: 'echo made > new.asar' } });
  clew.model.reply('Done.');
  await clew.json(['run', '--save', '--yes', 'Change it']);
  expect(clew.read('app.asar')).toBe('second\n');
  const rewound = await clew.json(['rewind', 'last', '--turn', '1', '--yes']);
  expect(rewound).toMatchObject({ restored: ['app.asar'], removed: ['new.asar'], not_restored: [] });
  expect(clew.read('app.asar')).toBe('first\n');
});

if (!THROUGH_NODE) {
  test('the process that was started is Clew itself, with the variables that it was given', async ({
    clew,
  }) => {
    const env = { self: 'a', program: 'b', flag: 'c' };
    const { child, output } = clew.start(
      ['run', '--agent', 'shell', 'echo $self $program $flag; sleep 600'],
      {
        env,
      },
    );
    await expect.poll(() => output.stdout).toContain('\n');
    expect(output.stdout).toBe('a b c\n');
    const started = execFileSync('ps', ['-ww', '-o', 'command=', '-p', String(child.pid)], {
      encoding: 'utf8',
    });
    expect(started).toContain('cli.cjs run');
  });
}

if (process.platform === 'linux') {
  test('`clew FOLDER` returns once the window is up, and leaves it running', async ({ clew }) => {
    expect(await clew.cli(['.'])).toEqual({ code: 0, stdout: '', stderr: '' });
    // Chromium's lock is a link to "HOST-PID".
    const holder = () => Number(readlinkSync(`${clew.home}/cache/electron/SingletonLock`).split('-').at(-1));
    const first = holder();
    try {
      expect(await clew.cli([])).toMatchObject({ code: 0 });
      expect(holder()).toBe(first);
    } finally {
      killGroup(holder());
    }
  });

  test('when the window cannot start, `clew` says why', async ({ clew }) => {
    expect(await clew.cli([], { env: { DISPLAY: `${clew.root}/no-display:0` } })).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/The window could not start.*Missing X server/s),
    });
    writeFiles(clew.root, { 'a-file': '' });
    expect(await clew.cli([], { env: { CLEW_HOME: `${clew.root}/a-file` } })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('a-file'),
    });
  });
}

if (PACKAGED) {
  test('the packaged program has its fuses set', async () => {
    const wire = await getCurrentFuseWire(PACKAGED);
    const isOn = (name) => String.fromCharCode(wire[FuseV1Options[name]]) === '1';
    const on = ['RunAsNode', 'OnlyLoadAppFromAsar', 'EnableEmbeddedAsarIntegrityValidation'];
    const off = ['EnableNodeCliInspectArguments', 'GrantFileProtocolExtraPrivileges'];
    expect([...on, ...off].filter(isOn)).toEqual(on);
  });
}
