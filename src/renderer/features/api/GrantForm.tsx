import type { ApiView, Grant } from '../../../shared/api.ts';
import { call } from '../../bridge/client.ts';
import { Button } from '../../ui/Button.tsx';
import { Checkbox, Field } from '../../ui/Field.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { useForm } from '../../ui/useForm.ts';
import { describeGrant, runsCommands, splitList } from './api.logic.ts';
import styles from './Api.module.css';

interface Props {
  user: string;
  grant: Grant;
  /** `view` is absent if the user cancelled. */
  onDone: (view?: ApiView) => void;
}

export function GrantForm({ user, grant: given, onDone }: Props) {
  const saved = {
    project: given.project ?? '',
    tools: given.tools.join(', '),
    agents: given.agents.join(', '),
    mcp: String(given.mcp),
  };
  const form = useForm(`grant ${user}`, saved, onDone);
  const { project, tools, agents } = form.values;
  const mcp = form.values.mcp === 'true';
  const grant = { project: project.trim() || null, tools: splitList(tools), agents: splitList(agents), mcp };
  const save = () =>
    call('api.grant', { user_id: user, grant: describeGrant(grant).length > 0 ? grant : null });
  const choose = async () =>
    form.set('project', (await call('projects.choose', { from: grant.project })) ?? project);
  return (
    <form
      className={styles.form}
      aria-label={`Access of ${user}`}
      {...form.savingBy(() => save().then(onDone))}
    >
      <div className={styles.withButton}>
        <Field autoFocus label="Project to read and search" placeholder="None" {...form.field('project')} />
        <Button onClick={() => toastOnError(choose())}>Choose…</Button>
      </div>
      <Field label="Tools that run without approval" placeholder="edit, write" {...form.field('tools')} />
      <Field label="Other agents" placeholder="shell, opencode" {...form.field('agents')} />
      <Checkbox checked={mcp} onChange={(on) => form.set('mcp', String(on))}>
        Offer the tools of your MCP servers
      </Checkbox>
      {runsCommands(grant) && (
        <Notice tone="warning">
          This lets {user} run commands as you, and so read every thread and key.
        </Notice>
      )}
      {form.error && <Notice tone="danger">{form.error}</Notice>}
      <div className={styles.buttons}>
        <Button variant="quiet" onClick={form.cancel}>
          Cancel
        </Button>
        <Button type="submit" variant="primary">
          Save access
        </Button>
      </div>
    </form>
  );
}
