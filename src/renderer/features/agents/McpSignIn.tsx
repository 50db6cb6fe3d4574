import type { McpServerView } from '../../../shared/agents.ts';
import { call } from '../../bridge/client.ts';
import { Button } from '../../ui/Button.tsx';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { Spinner } from '../../ui/Marks.tsx';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import styles from './Agents.module.css';

interface Props {
  server: McpServerView;
  /** A sign-in that was started here has not ended. */
  busy: boolean;
  onSignIn: () => void;
}

function situationOf({ signed_in, needs_sign_in, sign_in_page }: McpServerView): string {
  if (sign_in_page) return `Finish in your browser, at ${new URL(sign_in_page).host}.`;
  if (!needs_sign_in) return 'You are signed in.';
  return signed_in ? 'It asks for more than you have allowed.' : 'Opens your browser.';
}

/** Shows nothing for a server that has never asked for a sign-in. */
export function McpSignIn({ server, busy, onSignIn }: Props) {
  const { name, enabled, signed_in, needs_sign_in, sign_in_page } = server;
  const canSignIn = enabled && needs_sign_in;
  if (!signed_in && !canSignIn && !sign_in_page) return null;
  const waiting = busy || sign_in_page !== null;
  // One button throughout, so that it keeps the keyboard's focus.
  const main = waiting
    ? { label: 'Cancel', of: 'the sign-in to', run: () => toastOnError(call('mcp.cancelSignIn', { name })) }
    : { label: 'Sign in', of: 'to', run: onSignIn };
  const signOut = { label: 'Sign out', of: 'of', run: () => toastOnError(call('mcp.signOut', { name })) };
  const actions = waiting || canSignIn ? [main, ...(signed_in && !waiting ? [signOut] : [])] : [signOut];
  return (
    <div className={styles.signIn}>
      {actions.map(({ label, of, run }, index) => (
        <Button
          key={index}
          variant={run === onSignIn ? 'primary' : 'plain'}
          aria-label={`${label} ${of} ${name}`}
          // The second half of a double click would cancel what the first began.
          onClick={({ detail }) => detail < 2 && run()}
        >
          {waiting && <Spinner />} {label}
        </Button>
      ))}
      <span role="status">{situationOf(server)}</span>
      {sign_in_page && <CopyButton label="Copy the link, if no browser opened" text={sign_in_page} />}
    </div>
  );
}
