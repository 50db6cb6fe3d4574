// The app's server, kept in line with the settings. The server's code is loaded only once it is switched on.
import { messageOf } from '../../shared/errors.ts';
import { Serial } from '../../shared/serial.ts';
import type { Home } from '../home/open-home.ts';
import { apiSettings } from '../store/settings/api-settings.ts';
import type { Server, ServerOptions } from './server.ts';

export class ServerSwitch {
  readonly #home: Home;
  readonly #report: ServerOptions['report'];
  readonly #changes = new Serial();
  #running: { server: Server; host: string; port: number } | undefined;
  #closed = false;

  constructor(home: Home, report: ServerOptions['report']) {
    this.#home = home;
    this.#report = report;
    home.beforeClose(() => {
      this.#closed = true;
      return this.#changes.run(() => this.#stop());
    });
  }

  /** Starts, moves or stops the server. Resolves to where it is, or to why it could not start. */
  follow(): Promise<{ url: string | null; problem: string | null }> {
    return this.#changes.run(async () => {
      try {
        const { enabled, host, port } = apiSettings(this.#home.settings).read();
        if (!enabled || this.#running?.host !== host || this.#running.port !== port) await this.#stop();
        if (enabled && !this.#running && !this.#closed) {
          const { startServer } = await import('./server.ts');
          const server = await startServer(this.#home, { host, port, report: this.#report });
          this.#running = { server, host, port };
        }
        return { url: this.#running?.server.url ?? null, problem: null };
      } catch (error) {
        return { url: this.#running?.server.url ?? null, problem: messageOf(error) };
      }
    });
  }

  async #stop(): Promise<void> {
    await this.#running?.server.stop();
    this.#running = undefined;
  }
}
