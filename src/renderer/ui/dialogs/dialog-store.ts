import { create } from 'zustand';
import type { FileAttachment } from '../../../shared/log/content.ts';
import type { CheckpointRow } from '../../../shared/rewind.ts';
import type { Thread } from '../../../shared/thread.ts';

export interface RewindChoices {
  id: string;
  revision: number;
  /** Newest first. */
  rows: CheckpointRow[];
  /** The turn selected at first. */
  turn?: number;
  /** Why only the chat can go back, if so. */
  chatOnly: string | null;
}

export type SettingsPage = 'general' | 'models' | 'agents' | 'mcp' | 'memory' | 'api' | 'storage';

export type DialogRequest =
  | { kind: 'palette' | 'picker' | 'project' | 'model' | 'default-model' | 'mode' | 'effort' }
  | {
      kind:
        'turn' | 'connect' | 'agent' | 'agent-mode' | 'inbox' | 'activity' | 'import' | 'export' | 'owner';
    }
  | { kind: 'settings'; page?: SettingsPage }
  | { kind: 'image'; file: FileAttachment }
  | { kind: 'rename'; thread: Thread }
  | { kind: 'delete' | 'erase'; thread: Thread; forks: Thread[] }
  | { kind: 'rewind'; choices: RewindChoices };

/** One dialog at a time: opening another replaces it. */
export const useDialog = create<{ request: DialogRequest | null }>(() => ({ request: null }));

export const openDialog = (request: DialogRequest): void => useDialog.setState({ request });
export const closeDialog = (): void => useDialog.setState({ request: null });
