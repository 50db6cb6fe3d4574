import { useState } from 'react';
import type { ApiView, Grant } from '../../../shared/api.ts';
import { call } from '../../bridge/client.ts';
import { useSubmit } from '../../bridge/useSubmit.ts';
import { Button } from '../../ui/Button.tsx';
import { Checkbox, Field } from '../../ui/Field.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { describeGrant, runsCommands, splitList } from './api.logic.ts';
import styles from './Api.module.css';

interface Props {
  user: string;
  grant: Grant;
  /** `view` is absent if the user cancelled. */
  onDone: (view?: ApiView) => void;
}

export function GrantForm({ user, grant: saved, onDone }: Props) {
  const [project, setProject] = useState(saved.project ?? '');
  const [tools, setTools] = useState(saved.tools.join(', '));
  const [agents, setAgents] = useState(saved.agents.join(', '));
  const [mcp, setMcp] = useState(saved.mcp);
  const { error, submit } = useSubmit();
  const grant = { project: project.trim() || null, tools: splitList(tools), agents: splitList(agents), mcp };
  const save = () =>
    call('api.grant', { user_id: user, grant: describeGrant(grant).length > 0 ? grant : null });
  const choose = async () => setProject((await call('projects.choose', { from: grant.project })) ?? project);
  return (
    <form
      className={styles.form}
      aria-label={`Access of ${user}`}
      onSubmit={(event) => {
        event.preventDefault();
        submit(() => save().then(onDone));
      }}
    >
      <div className={styles.withButton}>
        <Field
          autoFocus
          label="Project to read and search"
          placeholder="None"
          value={project}
          onChange={setProject}
        />
        <Button onClick={() => submit(choose)}>Choose…</Button>
      </div>
      <Field
        label="Tools that run without approval"
        placeholder="edit, write"
        value={tools}
        onChange={setTools}
      />
      <Field label="Other agents" placeholder="shell, opencode" value={agents} onChange={setAgents} />
      <Checkbox checked={mcp} onChange={setMcp}>
        Offer the tools of your MCP servers
      </Checkbox>
      {runsCommands(grant) && (
        <Notice tone="warning">
          This lets {user} run commands as you, and so read every thread and key.
        </Notice>
      )}
      {error && <Notice tone="danger">{error}</Notice>}
      <div className={styles.buttons}>
        <Button variant="quiet" onClick={() => onDone()}>
          Cancel
        </Button>
        <Button type="submit" variant="primary">
          Save access
        </Button>
      </div>
    </form>
  );
}
