import type { AgentView } from '../../../shared/agents.ts';
import { call } from '../../bridge/client.ts';
import { useSubmit } from '../../bridge/useSubmit.ts';
import { Button } from '../../ui/Button.tsx';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { Field } from '../../ui/Field.tsx';
import { Hint, Item, Items } from '../../ui/Items.tsx';
import { Spinner, Tag } from '../../ui/Marks.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Heading } from '../../ui/Setting.tsx';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { useForm } from '../../ui/useForm.ts';
import { updateSettings, useSettings } from '../settings/index.ts';
import { useTurnOptions } from '../thread-view/index.ts';
import { AddForm } from './AddForm.tsx';
import { setAgents, useAgents } from './agent-store.ts';
import { DetailLines, ProgramMessage } from './ProgramMessage.tsx';
import { Removable } from './Removable.tsx';
import { SignIn } from './SignIn.tsx';

function DefaultChoice({ id, label }: Pick<AgentView, 'id' | 'label'>) {
  const isDefault = useSettings(({ settings }) => settings.agent === id);
  if (isDefault) return <Tag tone="accent">Default</Tag>;
  return (
    <Button
      variant="quiet"
      aria-label={`Make default: ${label}`}
      onClick={() => toastOnError(updateSettings({ agent: id }))}
    >
      Make default
    </Button>
  );
}

function Status({ agent: { problem, install, detail } }: { agent: AgentView }) {
  if (problem) return install ? <Tag>Not installed</Tag> : <Tag tone="danger">Cannot start</Tag>;
  if (!detail) return null;
  return detail.needs_sign_in ? <Tag tone="warning">Needs sign-in</Tag> : <Tag tone="success">Ready</Tag>;
}

function Details({ agent: { problem, install, command, detail } }: { agent: AgentView }) {
  if (problem) return install ?? problem;
  const modes = detail?.options
    .find(({ key }) => key === 'mode')
    ?.choices.map(({ label }) => label)
    .join(', ');
  const reported = [detail?.version && `Version ${detail.version}`, modes && `Modes: ${modes}`];
  return <DetailLines facts={[command, reported.filter(Boolean).join(' · ')]} />;
}

async function remove(id: string): Promise<void> {
  setAgents(await call('agents.remove', { id }));
  if (useSettings.getState().settings.agent === id) await updateSettings({ agent: 'assistant' });
}

function AgentItem({ agent }: { agent: AgentView }) {
  const { project } = useTurnOptions();
  const { id, label, problem, install, custom } = agent;
  const { busy, error, submit } = useSubmit();
  const check = () => call('agents.check', { id, project }).then(setAgents);
  const actions = (
    <>
      {problem && install && <CopyButton label={`Copy the command that installs ${label}`} text={install} />}
      {!problem && <DefaultChoice id={id} label={label} />}
      {!problem && (
        <Button aria-label={`Check ${label}`} onClick={() => submit(check)}>
          {busy && <Spinner />} Check
        </Button>
      )}
    </>
  );
  return (
    <Item
      detail={error ? <ProgramMessage text={error} /> : <Details agent={agent} />}
      actions={
        custom ? (
          <Removable name={label} onRemove={() => remove(id)}>
            {actions}
          </Removable>
        ) : (
          actions
        )
      }
    >
      {label} {error ? <Tag tone="danger">Failed</Tag> : <Status agent={agent} />}
    </Item>
  );
}

function AddAgent() {
  const form = useForm('agent', { label: '', command: '' });
  return (
    <AddForm
      label="Add agent"
      error={form.error}
      {...form.savingBy(() => call('agents.add', form.values).then(setAgents))}
    >
      <Field required label="Name" maxLength={40} {...form.field('label')} />
      <Field required label="Command" placeholder="my-agent --acp" {...form.field('command')} />
    </AddForm>
  );
}

export function AgentSettings() {
  const { agents, problem } = useAgents();
  if (problem) return <Notice tone="warning">{problem}</Notice>;
  if (!agents) return null;
  return (
    <>
      {agents.map((agent) => (
        <SignIn key={agent.id} agent={agent} />
      ))}
      <Items label="Agents">
        <Item
          detail="Built in, with the models that you connect"
          actions={<DefaultChoice id="assistant" label="Assistant" />}
        >
          Assistant
        </Item>
        {agents.map((agent) => (
          <AgentItem key={agent.id} agent={agent} />
        ))}
      </Items>
      <Hint>
        An external agent uses its own models and account. Keys saved in Clew are never passed to it.
      </Hint>
      <Heading>Add an agent that speaks ACP</Heading>
      <AddAgent />
    </>
  );
}
