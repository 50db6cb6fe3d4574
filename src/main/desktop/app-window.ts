import type { BrowserWindow, BrowserWindowConstructorOptions } from 'electron';
import type { Surface } from '../../shared/ipc/app-calls.ts';
import type { Push } from '../../shared/ipc/contract.ts';
import type { Home } from '../home/open-home.ts';
import { createWindow } from './create-window.ts';
import type { Viewer, Viewers } from './viewers.ts';
import { WindowBounds } from './window-bounds.ts';

const OPTIONS: Record<Surface, BrowserWindowConstructorOptions> = {
  main: { width: 1200, height: 800, minWidth: 560, minHeight: 420 },
  quick: {
    width: 640,
    height: 480,
    minWidth: 420,
    minHeight: 300,
    frame: false,
    alwaysOnTop: true,
    skipTaskbar: true,
    maximizable: false,
  },
};

/** The main window or the quick one. Once made it is only ever hidden, so that showing it again is instant. */
export class AppWindow {
  readonly #surface: Surface;
  readonly #viewers: Viewers;
  readonly #bounds: WindowBounds;
  readonly #mayClose: () => boolean;
  #created: { window: BrowserWindow; viewer: Viewer; maximize: boolean } | undefined;

  /** `mayClose` is called when the user closes the window. If it returns false, the window is only hidden. */
  constructor(surface: Surface, home: Home, viewers: Viewers, mayClose: () => boolean) {
    this.#surface = surface;
    this.#viewers = viewers;
    this.#bounds = new WindowBounds(home, surface);
    this.#mayClose = mayClose;
  }

  get isFocused(): boolean {
    return this.#created?.window.isFocused() ?? false;
  }

  /** Loads the page without showing it. */
  prepare(): { window: BrowserWindow; viewer: Viewer; maximize: boolean } {
    if (this.#created) return this.#created;
    const { maximized = false, ...place } = this.#bounds.saved();
    const window = createWindow({ ...OPTIONS[this.#surface], ...place, show: false });
    this.#bounds.follow(window);
    window.on('close', (event) => {
      if (this.#mayClose()) return;
      event.preventDefault();
      window.hide();
    });
    window.once('closed', () => (this.#created = undefined));
    return (this.#created = {
      window,
      viewer: this.#viewers.add(window.webContents, this.#surface),
      maximize: maximized,
    });
  }

  show(): void {
    const created = this.prepare();
    if (created.maximize) created.window.maximize();
    created.maximize = false;
    if (created.window.isMinimized()) created.window.restore();
    created.window.show();
  }

  hide(): void {
    this.#created?.window.hide();
  }

  /** Marks it in the taskbar until the user turns to it. */
  flash(): void {
    const window = this.#created?.window;
    window?.once('focus', () => window.flashFrame(false)).flashFrame(true);
  }

  /** Shows the window, and tells its page once that is listening. */
  showWith(push: Push): void {
    this.show();
    const { viewer } = this.prepare();
    void viewer.started.then(() => viewer.push(push));
  }
}
