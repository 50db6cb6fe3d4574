import { Blocks, Bot, Cpu, HardDrive, NotebookPen, Server, Settings2, type LucideIcon } from 'lucide-react';
import { useState, type ComponentType, type KeyboardEvent } from 'react';
import { AgentSettings } from '../../features/agents/AgentSettings.tsx';
import { McpSettings } from '../../features/agents/McpSettings.tsx';
import { ApiSettings } from '../../features/api/ApiSettings.tsx';
import type { SettingsPage } from '../../ui/dialogs/dialog-store.ts';
import { Dialog } from '../../ui/dialogs/Dialog.tsx';
import { MemorySettings } from '../../features/memory/MemorySettings.tsx';
import { Providers } from '../../features/models/Providers.tsx';
import { StorageSettings } from '../../features/storage/StorageSettings.tsx';
import { GeneralSettings } from './GeneralSettings.tsx';
import styles from './SettingsDialog.module.css';
import { SettingsProblem } from '../../features/settings/SettingsProblem.tsx';

const PAGES: { id: SettingsPage; label: string; icon: LucideIcon; View: ComponentType }[] = [
  { id: 'general', label: 'General', icon: Settings2, View: GeneralSettings },
  { id: 'models', label: 'Models', icon: Cpu, View: Providers },
  { id: 'agents', label: 'Agents', icon: Bot, View: AgentSettings },
  { id: 'mcp', label: 'MCP servers', icon: Blocks, View: McpSettings },
  { id: 'memory', label: 'Memory', icon: NotebookPen, View: MemorySettings },
  { id: 'api', label: 'API', icon: Server, View: ApiSettings },
  { id: 'storage', label: 'Storage', icon: HardDrive, View: StorageSettings },
];

function moveFocus(event: KeyboardEvent<HTMLButtonElement>): void {
  const { previousElementSibling, nextElementSibling } = event.currentTarget;
  const next =
    event.key === 'ArrowUp' ? previousElementSibling : event.key === 'ArrowDown' ? nextElementSibling : null;
  if (next instanceof HTMLElement) next.focus();
}

export function SettingsDialog({ page: first = 'general' }: { page?: SettingsPage }) {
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
            <View />
          </div>
        ))}
      </div>
    </Dialog>
  );
}
