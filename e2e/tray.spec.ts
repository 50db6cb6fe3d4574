// The tray, the global shortcut and the windows, on a real X11 desktop.
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { expectAccessible } from './support/accessibility.ts';
import { expect, gate, test } from './support/clew.ts';
import { dropFiles } from './support/input.ts';
import { startDesktop } from './support/x11.ts';
import { drive, openWindow } from './window/drive.ts';

const visibleWindows = ({ electron }) =>
  electron.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()
      .filter((window) => window.isVisible())
      .map((window) => (window.isAlwaysOnTop() ? 'quick' : 'main'))
      .sort(),
  );

async function quickWindowOf({ electron }) {
  await expect.poll(() => electron.windows()).toHaveLength(2);
  const quick = drive(electron.windows()[1]);
  await expect(quick.composer).toBeFocused();
  return quick;
}

const closeMain = ({ electron }) =>
  electron.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()
      .find((window) => !window.isAlwaysOnTop())
      .close(),
  );

if (process.platform === 'linux') {
  test('the shortcut opens the quick thread; Esc hides it while the reply finishes and notifies; one key moves it', async ({
    clew,
  }) => {
    using desktop = await startDesktop(clew.root);
    clew.connectModel();
    const hold = gate();
    clew.model.reply('Half', hold, ' and the rest');
    const main = await openWindow(clew, { env: desktop.env });
    await main.composer.fill('A draft in the main window');
    await main.electron.evaluate(({ BrowserWindow, Notification }) => {
      const { show } = Notification.prototype;
      globalThis.shown = [];
      Notification.prototype.show = function () {
        globalThis.shown.push(`${this.title}: ${this.body}`);
        show.call(this);
        // As on a system that refuses it.
        this.emit('failed');
      };
      BrowserWindow.prototype.flashFrame = (on) => on && globalThis.shown.push('Flashed');
    });
    await closeMain(main);
    await expect.poll(() => visibleWindows(main)).toEqual([]);

    desktop.xdotool('key', 'alt+shift+space');
    const quick = await quickWindowOf(main);
    await expect.poll(() => visibleWindows(main)).toEqual(['quick']);
    await expect(quick.composer).toHaveValue('');
    await expectAccessible(quick.page, 'quick');
    clew.write({ 'a.txt': 'x' });
    await dropFiles(quick.page, [`${clew.project}/a.txt`]);
    await expect(quick.button('Remove a.txt')).toBeVisible();
    await quick.send('Quick question');
    await expect(quick.timeline).toContainText('Half');
    await expectAccessible(quick.page, 'quick-reply');

    desktop.xdotool('key', 'Escape');
    await expect.poll(() => visibleWindows(main)).toEqual([]);
    hold.open();
    await expect
      .poll(() => main.electron.evaluate(() => globalThis.shown))
      .toEqual(['Quick question: Finished.', 'Flashed']);

    desktop.xdotool('key', 'alt+shift+space');
    await expect.poll(() => visibleWindows(main)).toEqual(['quick']);
    await expect(quick.timeline).toContainText('Half and the rest');
    await quick.press('Mod+E');
    await expect.poll(() => visibleWindows(main)).toEqual(['main']);
    await expect(main.timeline).toContainText('Half and the rest');
    await expect(main.sidebar).toContainText('Quick question');
    await main.press('Mod+N');
    await expect(main.composer).toHaveValue('A draft in the main window');
  });

  test("a click on the tray's menu opens the quick thread, and a recent thread", async ({ clew }) => {
    using desktop = await startDesktop(clew.root);
    await clew.json(['run', '--save', '--agent', 'shell', 'echo recent']);
    const main = await openWindow(clew, { env: desktop.env });
    await expect(main.sidebar).toContainText('echo recent');
    await closeMain(main);

    /** Opens the menu and clicks that far down it. */
    async function clickMenu(share: number) {
      const [panel] = desktop.visible('--class', 'trayer');
      await expect.poll(() => desktop.geometry(panel).width).toBeGreaterThan(16);
      const everything = () => desktop.visible('--name', '');
      const before = everything();
      desktop.xdotool('mousemove', 16, 16, 'click', 3);
      const menus = () =>
        everything().filter((window) => !before.includes(window) && desktop.geometry(window).height > 80);
      await expect.poll(menus).toHaveLength(1);
      const { x, y, width, height } = desktop.geometry(menus()[0]);
      desktop.xdotool('mousemove', x + Math.round(width / 2), y + Math.round(height * share), 'click', 1);
    }
    await clickMenu(0.13);
    await expect.poll(() => visibleWindows(main)).toEqual(['quick']);
    await clickMenu(0.4);
    await expect.poll(() => visibleWindows(main)).toEqual(['main']);
    await expect(main.title).toHaveText('echo recent');
  });

  test('with no tray and the shortcut taken, the reason shows, `clew quick` works, and a launch hands over its folder', async ({
    clew,
  }) => {
    using desktop = await startDesktop(clew.root, { tray: false });
    await openWindow(clew, { env: { ...desktop.env, CLEW_HOME: `${clew.root}/other-home` } });
    const main = await openWindow(clew, { env: desktop.env });
    await expect(main.toasts).toContainText('Alt+Shift+Space is taken by another app');
    await main.button('Change').click();
    await main.button(/Quick thread shortcut/).click();
    await main.press('Control+Alt+K');
    await expect(main.button('Quick thread shortcut: Ctrl+Alt+K')).toBeVisible();
    await expect(main.dialog).not.toContainText('is taken');
    await main.press('Escape');
    await closeMain(main);

    await clew.cli(['quick'], { env: desktop.env });
    await expect.poll(() => visibleWindows(main)).toEqual(['quick']);
    await clew.cli(['.'], { env: desktop.env });
    await expect.poll(() => visibleWindows(main)).toEqual(['main', 'quick']);
    await expect(main.button('Project: project')).toBeVisible();
  });

  test('quitting with a turn running asks first, and the window comes back where it was', async ({
    clew,
  }) => {
    using desktop = await startDesktop(clew.root, { tray: false });
    clew.connectModel();
    clew.model.reply('So far', gate());
    const first = await openWindow(clew, { env: desktop.env });
    const boundsOf = ({ electron }) =>
      electron.evaluate(({ BrowserWindow }) =>
        BrowserWindow.getAllWindows()
          .find((window) => window.isVisible())
          .getBounds(),
      );
    await first.electron.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()
        .find((window) => window.isVisible())
        .setBounds({ x: 60, y: 70, width: 800, height: 600 }),
    );
    await expect.poll(() => existsSync(`${clew.home}/cache/main-window.json`)).toBe(true);
    await first.send('Talk');
    await expect(first.timeline).toContainText('So far');
    const bounds = await boundsOf(first);

    async function quitAndAnswer(...keys: string[]) {
      await first.electron.evaluate(({ app }) => app.quit());
      await expect.poll(() => desktop.visible('--name', 'Quit Clew')).toHaveLength(1);
      desktop.xdotool('windowactivate', '--sync', desktop.visible('--name', 'Quit Clew')[0], 'key', ...keys);
      await expect.poll(() => desktop.visible('--name', 'Quit Clew')).toEqual([]);
    }
    await quitAndAnswer('Escape');
    await expect(first.button('Stop')).toBeVisible();
    const exited = once(first.electron.process(), 'exit');
    await quitAndAnswer('Tab', 'space');
    await exited;

    const second = await openWindow(clew, { env: desktop.env });
    await expect(second.timeline).toContainText(/So far.*Stopped/);
    await expect.poll(() => boundsOf(second)).toEqual(bounds);
  });
}
