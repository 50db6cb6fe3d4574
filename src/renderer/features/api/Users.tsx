// The operator and the users: their tokens, and what their turns may reach.
import { useState, type ReactNode } from 'react';
import { Grant, OPERATOR_USER, type ApiView } from '../../../shared/api.ts';
import { countOf } from '../../../shared/text.ts';
import { call } from '../../bridge/client.ts';
import { Button } from '../../ui/Button.tsx';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { Field } from '../../ui/Field.tsx';
import { Item, Items } from '../../ui/Items.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { useForm } from '../../ui/useForm.ts';
import { describeGrant } from './api.logic.ts';
import styles from './Api.module.css';
import { GrantForm } from './GrantForm.tsx';

interface Props {
  view: ApiView;
  onChange: (view: ApiView) => void;
}

interface UserRowProps extends Props {
  user: string;
  detail: string;
  /** Revokes or replaces the token. That breaks whatever uses it, so the row asks first. */
  revoke?: { verb: string; run: () => Promise<void> };
  children?: ReactNode;
}

function UserRow({ view, onChange, user, detail, revoke, children }: UserRowProps) {
  const [open, setOpen] = useState<'access' | 'revoke'>();
  const grant = new Map(Object.entries(view.settings.grants)).get(user) ?? Grant.parse({});
  const done = (changed?: ApiView) => {
    if (changed) onChange(changed);
    setOpen(undefined);
  };
  const actions =
    open === 'revoke' && revoke ? (
      <>
        <Button key="keep" variant="quiet" autoFocus onClick={() => done()}>
          Keep
        </Button>
        <Button variant="danger" onClick={() => toastOnError(revoke.run().then(() => done()))}>
          {revoke.verb}
        </Button>
      </>
    ) : (
      <>
        {children}
        {revoke && (
          <Button
            variant="quiet"
            aria-label={`${revoke.verb} the token of ${user}`}
            onClick={() => setOpen('revoke')}
          >
            {revoke.verb}
          </Button>
        )}
        <Button
          aria-label={`Access of ${user}`}
          aria-expanded={open === 'access'}
          onClick={() => setOpen(open ? undefined : 'access')}
        >
          Access
        </Button>
      </>
    );
  return (
    <>
      <Item detail={[detail, ...describeGrant(grant)].join(' · ')} actions={actions}>
        {user}
      </Item>
      {open === 'access' && (
        <li className={styles.opened}>
          <GrantForm user={user} grant={grant} onDone={done} />
        </li>
      )}
    </>
  );
}

export function Users({ view, onChange }: Props) {
  const [shown, setShown] = useState<{ user: string; token: string }>();
  const form = useForm('user', { user_id: '' });
  const showOperator = async (rotate: boolean) =>
    setShown({ user: OPERATOR_USER, token: await call('api.operatorToken', { rotate }) });
  async function create() {
    const user = form.values.user_id.trim();
    const made = await call('api.createToken', { user_id: user });
    onChange(made.view);
    setShown({ user, token: made.token });
  }
  async function revoke(user: string) {
    onChange(await call('api.revoke', { user_id: user }));
    if (shown?.user === user) setShown(undefined);
  }
  // A grant outlives its tokens, and would apply to the next one of that name.
  const tokenless = Object.keys(view.settings.grants).filter(
    (user) => user !== OPERATOR_USER && !view.users.some(({ user_id }) => user_id === user),
  );
  const common = { view, onChange };

  return (
    <>
      <Items label="Users">
        <UserRow
          {...common}
          user={OPERATOR_USER}
          detail="Opens every thread"
          revoke={{ verb: 'Replace', run: () => showOperator(true) }}
        >
          <Button variant="quiet" onClick={() => toastOnError(showOperator(false))}>
            Show token
          </Button>
        </UserRow>
        {view.users.map(({ user_id, tokens }) => (
          <UserRow
            key={user_id}
            {...common}
            user={user_id}
            detail={countOf(tokens, 'token')}
            revoke={{ verb: 'Revoke', run: () => revoke(user_id) }}
          />
        ))}
        {tokenless.map((user) => (
          <UserRow key={user} {...common} user={user} detail="No token" />
        ))}
      </Items>
      <form className={styles.withButton} {...form.savingBy(create)}>
        <Field required label="User name" {...form.field('user_id')} />
        <Button type="submit">Create token</Button>
      </form>
      {form.error && <Notice tone="danger">{form.error}</Notice>}
      {shown && (
        <Notice
          tone="info"
          title={`Token of ${shown.user}.`}
          actions={<CopyButton label="Copy the token" text={shown.token} />}
        >
          {shown.user !== OPERATOR_USER && 'Copy it now: it cannot be shown again.'}
          <code className={styles.token}>{shown.token}</code>
        </Notice>
      )}
    </>
  );
}
