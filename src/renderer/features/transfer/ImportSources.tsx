import { FileArchive, FolderOpen } from 'lucide-react';
import { useState } from 'react';
import { countOf } from '../../../shared/text.ts';
import { TOOL_NAMES, type FoundHistory, type ToolId } from '../../../shared/transfer.ts';
import { useCall } from '../../bridge/useCall.ts';
import { Button } from '../../ui/Button.tsx';
import { closeDialog } from '../../ui/dialogs/dialog-store.ts';
import { DialogBody, DialogFoot } from '../../ui/dialogs/Dialog.tsx';
import { Checkbox } from '../../ui/Field.tsx';
import { bytes, folderName, withTilde } from '../../ui/format.logic.ts';
import { Notice } from '../../ui/Notice.tsx';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { attachPaths } from '../attachments/index.ts';
import { useCommands } from '../commands/index.ts';
import { useThreadView } from '../thread-view/index.ts';
import { useWindow } from '../window/index.ts';
import { chooseAndImport, runImport } from './import-actions.ts';
import styles from './Import.module.css';

const REASSURANCE = 'The originals are only read, and importing again adds only what is new.';

function Place({ paths }: { paths: string[] }) {
  const userFolder = useWindow((app) => app.user_folder);
  return <small>{paths.map((path) => withTilde(path, userFolder)).join(', ')}</small>;
}

const Found = ({ history }: { history: FoundHistory }) => (
  <span className={styles.source}>
    <strong>{TOOL_NAMES[history.tool]}</strong>{' '}
    <span>
      {countOf(history.conversations, 'conversation')} · {bytes(history.bytes)}
    </span>{' '}
    <Place paths={history.folders} />
  </span>
);

export function FoundSources() {
  const commands = useCommands();
  const { value: found = [], error, pending } = useCall('import.find', undefined);
  const [unticked, setUnticked] = useState<ToolId[]>([]);
  const paths = found.flatMap(({ tool, folders }) => (unticked.includes(tool) ? [] : folders));
  return (
    <>
      <DialogBody>
        <p>{REASSURANCE}</p>
        {error && <Notice tone="danger">{error}</Notice>}
        <div
          className={styles.sources}
          role="group"
          aria-label="Histories on this machine"
          aria-busy={pending}
        >
          {found.map((history) => (
            <Checkbox
              key={history.tool}
              checked={!unticked.includes(history.tool)}
              onChange={(ticked) =>
                setUnticked(
                  ticked ? unticked.filter((tool) => tool !== history.tool) : [...unticked, history.tool],
                )
              }
            >
              <Found history={history} />
            </Checkbox>
          ))}
          {found.length === 0 && !error && (
            <p>
              {pending
                ? 'Looking for histories…'
                : 'No history of Claude Code, Codex, pi or agentty was found on this machine.'}
            </p>
          )}
        </div>
        <div className={styles.elsewhere}>
          <p>A ChatGPT, Claude.ai or Clew export:</p>
          <Button icon={FileArchive} onClick={() => toastOnError(chooseAndImport('file', commands))}>
            Choose a file…
          </Button>
          <Button icon={FolderOpen} onClick={() => toastOnError(chooseAndImport('folder', commands))}>
            Choose a folder…
          </Button>
        </div>
      </DialogBody>
      <DialogFoot>
        <Button onClick={closeDialog}>Cancel</Button>
        <Button
          variant="primary"
          disabled={paths.length === 0}
          onClick={() => toastOnError(runImport(paths, commands))}
        >
          Import
        </Button>
      </DialogFoot>
    </>
  );
}

export function DroppedSources({ paths }: { paths: string[] }) {
  const view = useThreadView();
  const commands = useCommands();
  const attach = () => {
    closeDialog();
    attachPaths(view, paths);
  };
  return (
    <>
      <DialogBody>
        <p>{REASSURANCE}</p>
        <div className={styles.sources}>
          {paths.map((path) => (
            <span key={path} className={styles.source}>
              <strong>{folderName(path)}</strong> <Place paths={[path]} />
            </span>
          ))}
        </div>
      </DialogBody>
      <DialogFoot>
        <Button onClick={attach}>Attach instead</Button>
        <Button variant="primary" data-autofocus onClick={() => toastOnError(runImport(paths, commands))}>
          Import
        </Button>
      </DialogFoot>
    </>
  );
}
