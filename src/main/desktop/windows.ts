// The two windows, and what closing each means.
import { app } from 'electron';
import type { Home } from '../home/open-home.ts';
import { AppWindow } from './app-window.ts';
import { desktopSettings } from './desktop-settings.ts';
import type { Launch } from './launch.ts';
import type { Viewers } from './viewers.ts';
import { SavedWindowState } from './window-state.ts';

export class Windows {
  readonly main: AppWindow;
  readonly quick: AppWindow;
  readonly state: SavedWindowState;
  /** Set once a quit can no longer be called off. */
  quitting = false;
  #launchFolder: string | null = null;

  constructor(home: Home, viewers: Viewers) {
    this.state = new SavedWindowState(home);
    this.quick = new AppWindow('quick', home, viewers, () => this.quitting);
    this.main = new AppWindow('main', home, viewers, () => {
      if (!this.quitting && !desktopSettings(home).close_to_tray) setImmediate(() => app.quit());
      return this.quitting;
    });
  }

  get inFront(): boolean {
    return this.main.isFocused || this.quick.isFocused;
  }

  /** Resolves once the page has made its first call, whose answer names the project to open. */
  open({ project, quick }: Launch): Promise<void> {
    this.#launchFolder = project;
    if (quick) this.showQuick();
    else this.main.show();
    return (quick ? this.quick : this.main).prepare().viewer.started;
  }

  /** Serves a later launch, whose own process has quit. */
  handOver({ project, quick }: Launch): void {
    if (quick) this.showQuick();
    else if (project === null) this.main.show();
    else this.main.showWith({ type: 'project.opened', path: project });
  }

  takeLaunchFolder(): string | null {
    const folder = this.#launchFolder;
    this.#launchFolder = null;
    return folder;
  }

  showQuick(): void {
    this.quick.showWith({ type: 'quick.shown' });
  }

  toggleQuick(): void {
    if (this.quick.isFocused) this.quick.hide();
    else this.showQuick();
  }

  showThread(id: string): void {
    this.quick.hide();
    this.main.showWith({ type: 'thread.requested', id });
  }
}
