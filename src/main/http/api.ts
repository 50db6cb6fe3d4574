// What the routes of one server share.
import { OwnedThreads } from '../conversation/remote/owned-threads.ts';
import { RunSlots } from '../conversation/remote/remote-run.ts';
import { SerialByKey } from '../disk/serial.ts';
import type { Home } from '../home/open-home.ts';
import { ApiTokens } from '../store/settings/api-tokens.ts';

export type Api = ReturnType<typeof createApi>;

export const createApi = (home: Home, stopping: AbortSignal) => ({
  home,
  /** Aborts when the server stops. */
  stopping,
  tokens: new ApiTokens(home.paths.home, home.clock),
  owned: new OwnedThreads(home),
  slots: new RunSlots(),
  /** Runs on one thread are admitted one at a time, so that a repeat finds what the first one stored. */
  admission: new SerialByKey(),
});
