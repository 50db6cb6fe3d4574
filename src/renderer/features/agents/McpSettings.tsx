import { useEffect, useState } from 'react';
import type { McpServerView, McpSite } from '../../../shared/agents.ts';
import { countOf } from '../../../shared/text.ts';
import { call, onPush } from '../../bridge/client.ts';
import { useCall } from '../../bridge/useCall.ts';
import { useSubmit } from '../../bridge/useSubmit.ts';
import { Button } from '../../ui/Button.tsx';
import { Field, SegmentedControl } from '../../ui/Field.tsx';
import { Hint, Item, Items } from '../../ui/Items.tsx';
import { Spinner, Tag } from '../../ui/Marks.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Heading } from '../../ui/Setting.tsx';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { useForm } from '../../ui/useForm.ts';
import { useThread, useTurnOptions } from '../thread-view/index.ts';
import { AddForm } from './AddForm.tsx';
import { McpSignIn } from './McpSignIn.tsx';
import { DetailLines, ProgramMessage } from './ProgramMessage.tsx';
import { ProjectServers } from './ProjectServers.tsx';
import { Removable } from './Removable.tsx';

const INPUT_FORMATS = [
  { value: 'fields', label: 'Command or address' },
  { value: 'json', label: 'Paste JSON' },
] as const;
const EXAMPLE = '{\n  "mcpServers": {\n    "name": { "command": "npx", "args": ["-y", "package"] }\n  }\n}';

const isAddress = ({ target }: McpServerView) => /^https?:\/\//i.test(target);

function Status({ server: { enabled, tools, problem, needs_sign_in } }: { server: McpServerView }) {
  if (!enabled) return <Tag>Off</Tag>;
  if (problem) return <Tag tone="danger">Failed</Tag>;
  if (needs_sign_in) return <Tag tone="warning">Needs sign-in</Tag>;
  return tools && <Tag tone="success">{countOf(tools.length, 'tool')}</Tag>;
}

function ServerItem({
  server,
  site,
  replaced,
}: {
  server: McpServerView;
  site: McpSite;
  replaced?: boolean;
}) {
  const { name, target, secrets, enabled, tools, problem } = server;
  const checking = useSubmit();
  const facts = [
    replaced && 'In this project, the project’s server of this name is used instead.',
    target,
    secrets.length > 0 && `With ${secrets.join(', ')}`,
    !!tools?.length && `Tools: ${tools.join(', ')}`,
  ];
  const toggle = enabled ? 'Turn off' : 'Turn on';
  const check = enabled && (
    <Button
      aria-label={`Check ${name}`}
      onClick={() => checking.submit(() => call('mcp.check', { name, site }))}
    >
      {checking.busy && <Spinner />} Check
    </Button>
  );
  const actions =
    server.source !== null ? (
      check
    ) : (
      <Removable name={name} onRemove={() => call('mcp.remove', { name }).then(() => undefined)}>
        <Button
          variant="quiet"
          aria-label={`${toggle} ${name}`}
          onClick={() => toastOnError(call('mcp.enable', { name, enabled: !enabled }))}
        >
          {toggle}
        </Button>
        {check}
      </Removable>
    );
  const failure = checking.error ?? problem;
  const footer = (
    <>
      <DetailLines facts={facts} />
      {failure && <ProgramMessage text={failure} />}
      <McpSignIn server={server} site={site} />
    </>
  );
  return (
    <Item actions={actions} footer={footer}>
      {name} <Status server={server} />
    </Item>
  );
}

function AddServer({ known }: { known: McpServerView[] }) {
  const form = useForm('mcp', { format: 'fields', name: '', target: '', json: '' });
  const { format, name, target, json } = form.values;
  const add = async () => {
    const servers = await call('mcp.add', format === 'json' ? { json } : { name, target });
    // A new address is tried at once, to offer its sign-in. A program runs only when it is asked to.
    const isNew = (server: McpServerView) =>
      !known.some((old) => old.name === server.name && old.target === server.target);
    for (const server of servers)
      if (server.enabled && isAddress(server) && isNew(server))
        toastOnError(call('mcp.check', { name: server.name, site: null }));
  };
  return (
    <AddForm label="Add server" error={form.error} {...form.savingBy(add)}>
      <SegmentedControl
        label="How to add it"
        choices={INPUT_FORMATS}
        value={format}
        onChange={(value) => form.set('format', value)}
      />
      {format === 'json' ? (
        <textarea
          required
          aria-label="JSON"
          rows={6}
          spellCheck={false}
          placeholder={EXAMPLE}
          {...form.field('json')}
          onChange={(event) => form.set('json', event.target.value)}
        />
      ) : (
        <>
          <Field required label="Name" {...form.field('name')} />
          <Field
            required
            label="Command or address"
            placeholder="npx -y package, or https://…"
            {...form.field('target')}
          />
        </>
      )}
    </AddForm>
  );
}

export function McpSettings() {
  const [version, setVersion] = useState(0);
  useEffect(() => onPush('mcp.changed', () => setVersion((last) => last + 1)), []);
  const { project } = useTurnOptions();
  const worktree = useThread(({ thread }) => thread?.worktree);
  const site = project === null ? null : { project, folder: worktree ?? project };
  const { value: found, error } = useCall('mcp.list', { site }, version);
  if (error) return <Notice tone="warning">{error}</Notice>;
  if (!found) return null;
  const servers = found.servers.filter(({ source }) => source === null);
  const ofProject = found.servers.filter(({ source }) => source !== null);
  return (
    <>
      <Items label="MCP servers">
        {servers.map((server) => (
          <ServerItem
            key={server.name}
            server={server}
            site={site && { ...site, project: null }}
            replaced={ofProject.some(({ name, enabled }) => enabled && name === server.name)}
          />
        ))}
      </Items>
      <Hint>
        {servers.length === 0 && 'You have added no server yet. '}A server starts on first use. The assistant
        gets its tools, under the same approvals as a command, and external agents are passed it too.
      </Hint>
      <ProjectServers site={site} found={found}>
        {ofProject.map((server) => (
          <ServerItem key={server.name} server={server} site={site} />
        ))}
      </ProjectServers>
      <Heading>Add a server</Heading>
      <AddServer known={servers} />
    </>
  );
}
