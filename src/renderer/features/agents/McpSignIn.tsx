import type { McpServerView, McpSite } from '../../../shared/agents.ts';
import { call } from '../../bridge/client.ts';
import { useSubmit } from '../../bridge/useSubmit.ts';
import { Button } from '../../ui/Button.tsx';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { Spinner } from '../../ui/Marks.tsx';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import styles from './Agents.module.css';

function situationOf({ signed_in, needs_sign_in, sign_in_page }: McpServerView): string {
  if (sign_in_page) return `Finish in your browser, at ${new URL(sign_in_page).host}.`;
  if (!needs_sign_in) return 'You are signed in.';
  return signed_in ? 'It asks for more than you have allowed.' : 'Opens your browser.';
}

/** Shows nothing for a server that has never asked for a sign-in. */
export function McpSignIn({ server, site }: { server: McpServerView; site: McpSite }) {
  const { name, enabled, signed_in, needs_sign_in, sign_in_page, sign_in_problem } = server;
  // Its failure comes as `sign_in_problem`, which outlasts this page.
  const { busy, submit } = useSubmit();
  const waiting = busy || sign_in_page !== null;
  const canSignIn = enabled && needs_sign_in;
  if (!signed_in && !canSignIn && !waiting) return null;

  const signIn = {
    text: 'Sign in',
    label: `Sign in to ${name}`,
    run: () => submit(() => call('mcp.signIn', { name, site })),
  };
  const cancel = {
    text: 'Cancel',
    label: `Cancel the sign-in to ${name}`,
    run: () => toastOnError(call('mcp.cancelSignIn', { name, site })),
  };
  const signOut = {
    text: 'Sign out',
    label: `Sign out of ${name}`,
    run: () => toastOnError(call('mcp.signOut', { name, site })),
  };
  const actions = waiting ? [cancel] : [...(canSignIn ? [signIn] : []), ...(signed_in ? [signOut] : [])];
  return (
    <>
      <div className={styles.signIn}>
        {actions.map((action, place) => (
          <Button
            // The first stays the same element throughout, and so keeps the keyboard's focus.
            key={place}
            variant={action === signIn ? 'primary' : 'plain'}
            aria-label={action.label}
            // The second half of a double click would cancel what the first began.
            onClick={({ detail }) => detail < 2 && action.run()}
          >
            {waiting && <Spinner />} {action.text}
          </Button>
        ))}
        <span role="status">{situationOf(server)}</span>
        {sign_in_page && <CopyButton label="Copy the link, if no browser opened" text={sign_in_page} />}
      </div>
      {sign_in_problem && canSignIn && !waiting && (
        <div role="alert" className={styles.refusal}>
          {sign_in_problem}
        </div>
      )}
    </>
  );
}
