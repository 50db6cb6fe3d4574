// What the main window comes back to after a reload or a restart.
import { join } from 'node:path';
import { WindowState } from '../../shared/ipc/app-calls.ts';
import { readDerivedJson, writeJson } from '../disk/json-file.ts';
import { Serial } from '../disk/serial.ts';
import type { Home } from '../home/open-home.ts';

const REHEARSED_ENTRIES = 10;

export const FIRST_STATE: WindowState = { thread_id: null, sidebar: true, projects: [] };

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

  /** The first opening of a thread costs ten times the next, so it is made while the page is still loading. */
  async rehearse(): Promise<void> {
    const { thread_id } = await this.read();
    if (thread_id === null) return;
    this.#threads.holdOpen(thread_id)?.release();
    await this.#threads.read(thread_id, (thread) => thread.page('end', REHEARSED_ENTRIES));
  }
}
