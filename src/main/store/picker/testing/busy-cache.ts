import { vi } from 'vitest';
import { Connection } from '../database.ts';

/** As if another program held the cache's file until the test ends. A real one would cost each try five seconds. */
export const keepCacheBusy = (clock: { advance(ms: number): void }) =>
  vi.spyOn(Connection.prototype, 'checkpoint').mockImplementation(() => {
    clock.advance(3000);
    return false;
  });
