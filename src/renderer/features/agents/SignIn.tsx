import type { AgentView, SignInMethod } from '../../../shared/agents.ts';
import { call } from '../../bridge/client.ts';
import { useSubmit } from '../../bridge/useSubmit.ts';
import { Button } from '../../ui/Button.tsx';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { Spinner } from '../../ui/Marks.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { useTurnOptions } from '../thread-view/index.ts';
import { setAgents } from './agent-store.ts';
import styles from './Agents.module.css';
import { ProgramMessage } from './ProgramMessage.tsx';

function SignInOption({
  id,
  method: { id: method, name, description, command },
}: {
  id: string;
  method: SignInMethod;
}) {
  const { project } = useTurnOptions();
  const { busy, error, submit } = useSubmit();
  const signIn = () => call('agents.signIn', { id, method, project }).then(setAgents);
  return (
    <li>
      <div>
        {name}
        {command ? <code>{command}</code> : <small>{description}</small>}
        {error && (
          <div role="alert">
            <ProgramMessage text={error} />
          </div>
        )}
      </div>
      {command ? (
        <CopyButton label="Copy the command, to run in a terminal" text={command} />
      ) : (
        <Button aria-label={`Sign in: ${name}`} onClick={() => submit(signIn)}>
          {busy && <Spinner />} Sign in
        </Button>
      )}
    </li>
  );
}

/** Shows nothing unless the agent has asked for a sign-in. */
export function SignIn({ agent: { id, label, detail } }: { agent: AgentView }) {
  if (!detail?.needs_sign_in) return null;
  return (
    <Notice tone="warning" title={`${label} needs you to sign in.`}>
      {detail.sign_in.length === 0 && 'Run it once in a terminal to do so.'}
      <ul className={styles.ways}>
        {detail.sign_in.map((method) => (
          <SignInOption key={method.id} id={id} method={method} />
        ))}
      </ul>
    </Notice>
  );
}
