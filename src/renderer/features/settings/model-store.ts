import { create } from 'zustand';
import { messageOf } from '../../../shared/errors.ts';
import type { Connection, ModelCatalog } from '../../../shared/settings.ts';
import { call } from '../../bridge/client.ts';
import { refreshSettings } from './settings-store.ts';

interface ModelState {
  /** Null until the providers have answered. */
  catalog: ModelCatalog | null;
  /** Why they could not be asked. */
  problem: string | null;
  /** Counts connections and disconnections, so that a slow listing from before one is dropped. */
  changes: number;
}

export const useModels = create<ModelState>(() => ({ catalog: null, problem: null, changes: 0 }));

export async function refreshModels(): Promise<void> {
  const { changes } = useModels.getState();
  const listed = await call('models.list', undefined).then(
    (catalog) => ({ catalog, problem: null }),
    (error: unknown) => ({ catalog: null, problem: messageOf(error) }),
  );
  if (changes === useModels.getState().changes) useModels.setState(listed);
}

async function applyChange(catalog: ModelCatalog): Promise<void> {
  useModels.setState(({ changes }) => ({ catalog, problem: null, changes: changes + 1 }));
  await refreshSettings();
}

export const connect = (connection: Connection) => call('models.connect', connection).then(applyChange);

export const disconnect = (provider: string) => call('models.disconnect', { provider }).then(applyChange);
