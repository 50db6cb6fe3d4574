// What the main window comes back to after a reload or a restart.
import { join } from 'node:path';
import { WindowState } from '../../shared/ipc/app-calls.ts';
import { readDerivedJson, writeJson } from '../disk/json-file.ts';
import { Serial } from '../../shared/serial.ts';
import type { Home } from '../home/open-home.ts';

export const FIRST_STATE = WindowState.parse({ thread_id: null, sidebar: true, projects: [] });

export class SavedWindowState {
  readonly #threads: Home['threads'];
  readonly #path: string;
  readonly #writes = new Serial();

  constructor({ threads, paths }: Home) {
    this.#threads = threads;
    this.#path = join(paths.home, 'window.json');
  }

  async read(): Promise<WindowState> {
    await this.#writes.idle();
    const state = readDerivedJson(this.#path, WindowState) ?? FIRST_STATE;
    return state.thread_id && this.#threads.exists(state.thread_id) ? state : { ...state, thread_id: null };
  }

  write(state: WindowState): Promise<void> {
    return this.#writes.run(() => writeJson(this.#path, state));
  }
}
