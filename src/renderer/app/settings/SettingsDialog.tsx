import {
  Blocks,
  Bot,
  Cpu,
  FolderGit2,
  HardDrive,
  NotebookPen,
  Server,
  Settings2,
  Shield,
} from 'lucide-react';
import { useState, type KeyboardEvent } from 'react';
import { AgentSettings, McpSettings } from '../../features/agents/index.ts';
import { ApiSettings } from '../../features/api/index.ts';
import { MemorySettings } from '../../features/memory/index.ts';
import { Providers } from '../../features/models/index.ts';
import { PermissionSettings } from '../../features/permissions/index.ts';
import { SettingsProblem } from '../../features/settings/index.ts';
import { StorageSettings } from '../../features/storage/index.ts';
import { WorktreeSettings } from '../../features/worktree/index.ts';
import { Dialog } from '../../ui/dialogs/Dialog.tsx';
import { GeneralSettings } from './GeneralSettings.tsx';
import styles from './SettingsDialog.module.css';

const PAGES = [
  { id: 'general', label: 'General', icon: Settings2, View: GeneralSettings },
  { id: 'models', label: 'Models', icon: Cpu, View: Providers },
  { id: 'agents', label: 'Agents', icon: Bot, View: AgentSettings },
  { id: 'mcp', label: 'MCP servers', icon: Blocks, View: McpSettings },
  { id: 'permissions', label: 'Permissions', icon: Shield, View: PermissionSettings },
  { id: 'worktrees', label: 'Worktrees', icon: FolderGit2, View: WorktreeSettings },
  { id: 'memory', label: 'Memory', icon: NotebookPen, View: MemorySettings },
  { id: 'api', label: 'API', icon: Server, View: ApiSettings },
  { id: 'storage', label: 'Storage', icon: HardDrive, View: StorageSettings },
] as const;

export type SettingsPage = (typeof PAGES)[number]['id'];

interface Props {
  page?: SettingsPage;
  onChooseModel: () => void;
}

function moveFocus(event: KeyboardEvent<HTMLButtonElement>): void {
  const { previousElementSibling, nextElementSibling } = event.currentTarget;
  const next =
    event.key === 'ArrowUp' ? previousElementSibling : event.key === 'ArrowDown' ? nextElementSibling : null;
  if (next instanceof HTMLElement) next.focus();
}

export function SettingsDialog({ page: first = 'general', onChooseModel }: Props) {
  const [shown, setShown] = useState(first);
  return (
    <Dialog title="Settings" size="pages">
      <div className={styles.layout}>
        <div className={styles.tabs} role="tablist" aria-label="Pages" aria-orientation="vertical">
          {PAGES.map(({ id, label, icon: Icon }) => (
            <button
              key={id}
              type="button"
              role="tab"
              aria-selected={id === shown}
              tabIndex={id === shown ? 0 : -1}
              data-autofocus={id === first || undefined}
              onFocus={() => setShown(id)}
              onKeyDown={moveFocus}
            >
              <Icon /> {label}
            </button>
          ))}
        </div>
        {PAGES.filter(({ id }) => id === shown).map(({ id, label, View }) => (
          <div key={id} className={styles.page} role="tabpanel" aria-label={label} tabIndex={0}>
            <SettingsProblem />
            {id === 'general' ? <View onChooseModel={onChooseModel} /> : <View />}
          </div>
        ))}
      </div>
    </Dialog>
  );
}
