// Where each window was last, and how large.
import { join } from 'node:path';
import { screen, type BrowserWindow, type Rectangle } from 'electron';
import { z } from 'zod';
import { readDerivedJson, writeJson } from '../disk/json-file.ts';
import { Serial } from '../../shared/serial.ts';
import type { Home } from '../home/open-home.ts';

const Bounds = z.object({
  x: z.int(),
  y: z.int(),
  width: z.int().positive(),
  height: z.int().positive(),
  maximized: z.boolean(),
});
type Bounds = z.infer<typeof Bounds>;

const SAVE_DELAY_MS = 300;
const MIN_VISIBLE_PIXELS = 100;

/** False once the screen it was on has been unplugged. */
function isOnScreen(bounds: Rectangle): boolean {
  const area = screen.getDisplayMatching(bounds).workArea;
  const overlap = Math.min(bounds.x + bounds.width, area.x + area.width) - Math.max(bounds.x, area.x);
  return (
    overlap >= MIN_VISIBLE_PIXELS &&
    bounds.y >= area.y - MIN_VISIBLE_PIXELS &&
    bounds.y < area.y + area.height - MIN_VISIBLE_PIXELS
  );
}

export class WindowBounds {
  readonly #home: Home;
  readonly #path: string;
  readonly #writes = new Serial();

  constructor(home: Home, window: string) {
    this.#home = home;
    this.#path = join(home.paths.home, 'cache', `${window}-window.json`);
    home.beforeClose(() => this.#writes.idle());
  }

  saved(): Partial<Bounds> {
    const bounds = readDerivedJson(this.#path, Bounds);
    if (!bounds) return {};
    return isOnScreen(bounds) ? bounds : { maximized: bounds.maximized };
  }

  follow(window: BrowserWindow): void {
    let cancel: (() => void) | undefined;
    const save = () => {
      cancel?.();
      cancel = undefined;
      if (window.isDestroyed()) return;
      const bounds: Bounds = { ...window.getNormalBounds(), maximized: window.isMaximized() };
      // A refused write only loses the window's position, so the user is not told.
      this.#writes
        .run(() => writeJson(this.#path, bounds))
        .catch((error: unknown) => this.#home.errors.recordIfInternal('window bounds', error));
    };
    const saveSoon = () => {
      cancel?.();
      cancel = this.#home.clock.after(SAVE_DELAY_MS, save);
    };
    window.on('resize', saveSoon).on('move', saveSoon);
    window.on('close', () => cancel && save());
  }
}
