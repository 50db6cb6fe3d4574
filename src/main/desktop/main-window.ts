import type { BrowserWindow } from 'electron';
import type { Push } from '../../shared/ipc/contract.ts';
import { createWindow } from './create-window.ts';
import type { Viewers } from './viewers.ts';

/** The main window, made again whenever it is wanted after being closed. */
export class MainWindow {
  readonly #viewers: Viewers;
  #window: BrowserWindow | undefined;
  #launchFolder: string | null = null;

  constructor(viewers: Viewers) {
    this.#viewers = viewers;
  }

  /** Brings the window to the front, on a project if one is given. */
  show(project: string | null = null): void {
    if (!this.#window) {
      this.#launchFolder = project;
      this.#window = createWindow({ width: 1200, height: 800, minWidth: 560, minHeight: 420 });
      this.#viewers.add(this.#window.webContents);
      this.#window.once('closed', () => (this.#window = undefined));
      return;
    }
    if (this.#window.isMinimized()) this.#window.restore();
    this.#window.show();
    if (project !== null) this.push({ type: 'project.opened', path: project });
  }

  push(push: Push): void {
    if (this.#window) this.#viewers.of(this.#window.webContents)?.push(push);
  }

  takeLaunchFolder(): string | null {
    const folder = this.#launchFolder;
    this.#launchFolder = null;
    return folder;
  }
}
