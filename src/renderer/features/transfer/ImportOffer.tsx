import { Import } from 'lucide-react';
import { countOf } from '../../../shared/text.ts';
import { TOOL_NAMES, type FoundHistory } from '../../../shared/transfer.ts';
import { useCall } from '../../bridge/useCall.ts';
import { Button } from '../../ui/Button.tsx';
import { useCommands } from '../commands/index.ts';
import { useSidebar } from '../sidebar/index.ts';
import styles from './ImportOffer.module.css';

function describeFound(found: FoundHistory[]): string {
  if (found.length === 0) return 'Bring your history from another tool.';
  const total = found.reduce((sum, { conversations }) => sum + conversations, 0);
  const tools = new Intl.ListFormat('en').format(found.map(({ tool }) => TOOL_NAMES[tool]));
  return `Found ${countOf(total, 'conversation')} from ${tools}.`;
}

function Offer() {
  const commands = useCommands();
  const { value: found = [] } = useCall('import.find', undefined);
  return (
    <div className={styles.offer} data-found={found.length > 0}>
      <p>{describeFound(found)}</p>
      <Button
        variant={found.length > 0 ? 'primary' : 'quiet'}
        icon={Import}
        onClick={() => commands.run('history.import')}
      >
        Import…
      </Button>
    </div>
  );
}

/** Shown until there is a first thread. */
export const ImportOffer = () =>
  useSidebar(({ latest }) => latest?.groups.length === 0 && !latest.has_archived) && <Offer />;
