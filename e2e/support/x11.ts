// A display of its own with a window manager and a tray, for real key presses and real clicks.
import { execFileSync, spawn } from 'node:child_process';
import { expect } from '@playwright/test';
import { startDisplay } from './display.ts';

export async function startDesktop(home: string, { tray = true } = {}) {
  const display = await startDisplay('1400x900');
  const DISPLAY = display.name;
  const env = { PATH: process.env.PATH, HOME: home, DISPLAY };
  const xdotool = (...args: (string | number)[]) =>
    execFileSync('xdotool', args.map(String), { env, encoding: 'utf8', stdio: 'pipe' }).trim();
  const orNothing = (...args: string[]) => {
    try {
      return xdotool(...args);
    } catch {
      return '';
    }
  };
  const visible = (...match: string[]) =>
    orNothing('search', '--onlyvisible', ...match)
      .split('\n')
      .filter(Boolean);

  const programs = [spawn('openbox', { env, stdio: 'ignore' })];
  await expect.poll(() => orNothing('get_num_desktops')).not.toBe('');
  if (tray) {
    programs.push(
      spawn('trayer', ['--edge', 'top', '--align', 'left', '--widthtype', 'request', '--height', '32'], {
        env,
        stdio: 'ignore',
      }),
    );
    await expect.poll(() => visible('--class', 'trayer')).not.toEqual([]);
  }

  return {
    env: { DISPLAY },
    xdotool,
    visible,
    /** The place and size of a window. */
    geometry(window: string) {
      const [x, y, width, height] = xdotool('getwindowgeometry', '--shell', window)
        .match(/(?<=^(X|Y|WIDTH|HEIGHT)=)-?\d+/gm)
        .map(Number);
      return { x, y, width, height };
    },
    [Symbol.dispose]() {
      for (const program of programs) program.kill();
      display.stop();
    },
  };
}
