import { isExternalAgent } from '../../../shared/agents.ts';
import type { ContextPart } from '../../../shared/log/content.ts';
import { useCall } from '../../bridge/useCall.ts';
import { Button } from '../../ui/Button.tsx';
import { closeDialog } from '../../ui/dialogs/dialog-store.ts';
import { Dialog, DialogBody, DialogFoot } from '../../ui/dialogs/Dialog.tsx';
import { compact, dollars } from '../../ui/format.logic.ts';
import { Hint } from '../../ui/Items.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { useCommands } from '../commands/index.ts';
import { useFolder, useThread, useTurnOptions } from '../thread-view/index.ts';
import { shortPath } from './paths.logic.ts';
import styles from './Setup.module.css';

const GROUPS: [ContextPart['kind'], string][] = [
  ['instructions', 'Instructions'],
  ['skills', 'Skills'],
  ['tools', 'Tools'],
  ['conversation', 'Conversation'],
];

const sumOf = (parts: ContextPart[]) => parts.reduce((sum, { tokens }) => sum + tokens, 0);

function Parts({ parts, window }: { parts: ContextPart[]; window: number }) {
  const folder = useFolder();
  const groups = GROUPS.map(([kind, label]) => ({
    kind,
    label,
    own: parts.filter((part) => part.kind === kind),
  })).filter(({ own }) => own.length > 0);
  return (
    <>
      <div className={styles.bar} aria-hidden>
        {groups.map(({ kind, own }) => (
          <span key={kind} data-kind={kind} style={{ width: `${(100 * sumOf(own)) / window}%` }} />
        ))}
      </div>
      <table className={styles.parts} aria-label="Tokens by part">
        {groups.map(({ kind, label, own }) => (
          <tbody key={kind}>
            <tr>
              <th scope="rowgroup">
                <span data-kind={kind} /> {label}
              </th>
              <td>{sumOf(own).toLocaleString('en')}</td>
            </tr>
            {own.map(({ name, tokens }) => (
              <tr key={name}>
                <td>{shortPath(name, folder)}</td>
                <td>{own.length > 1 && tokens.toLocaleString('en')}</td>
              </tr>
            ))}
          </tbody>
        ))}
      </table>
    </>
  );
}

export function ContextDialog() {
  const commands = useCommands();
  const thread = useThread((state) => state.thread);
  const external = isExternalAgent(useTurnOptions().agent);
  const { value: parts = [], error } = useCall(
    'setup.context',
    thread && { id: thread.id },
    thread?.last_seq,
  );
  const usage = thread?.last_usage;
  const run = (id: 'context.summarise' | 'thread.fork') => {
    closeDialog();
    commands.run(id);
  };
  return (
    <Dialog title="Context">
      <DialogBody>
        {error && <Notice tone="danger">{error}</Notice>}
        {external && <p>This agent keeps its own context, and does not say what is in it.</p>}
        {!external && !usage && <p>What is loaded shows here once the model has answered.</p>}
        {usage && parts.length > 0 && (
          <>
            <Hint>
              About {compact(sumOf(parts))} of {compact(usage.context_window)} tokens, as of the last request.
            </Hint>
            <Parts parts={parts} window={usage.context_window} />
          </>
        )}
        {usage && (
          <Hint>
            The whole thread has used {compact(thread.spent.input_tokens)} tokens in and{' '}
            {compact(thread.spent.output_tokens)} out
            {thread.spent.cost_usd > 0 && `, for ${dollars(thread.spent.cost_usd)}`}.
          </Hint>
        )}
      </DialogBody>
      {usage && !thread.read_only && (
        <DialogFoot>
          <Button onClick={() => run('thread.fork')}>Fork</Button>
          {!external && <Button onClick={() => run('context.summarise')}>Summarise</Button>}
        </DialogFoot>
      )}
    </Dialog>
  );
}
