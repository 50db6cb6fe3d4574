import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../../testing/home.ts';

const FILES = '"files": {"command": "npx", "args": ["-y", "files", 8], "env": {"KEY": "secret-value"}}';

test.for([
  ['a whole file', `\ufeff{"theme": "dark",\r\n"mcpServers": {${FILES}}}`],
  ["VS Code's file", `{"servers": {${FILES}}, "inputs": []}`],
  ['the servers alone', `{${FILES}}`],
  ['lines from inside', `  ${FILES},\n`],
  ['lines with their key', `"mcpServers": {${FILES}}`],
])('MCP servers are added by pasting %s', async ([, json], { world }) => {
  expect(await (await world.core.agents.mcp()).add({ json })).toEqual([
    {
      name: 'files',
      source: null,
      target: 'npx -y files 8',
      secrets: ['KEY'],
      enabled: true,
      tools: null,
      problem: null,
      signed_in: false,
      needs_sign_in: false,
      sign_in_page: null,
      sign_in_problem: null,
    },
  ]);
});

test.for([
  [
    '{"a": {"env": {"KEY": secret-value}}}',
    'That is not a JSON object. Check its commas, quotes and braces.',
  ],
  ['{"mcpServers": {}}', 'That JSON holds no server.'],
  ['{"command": "npx"}', 'The server needs a name'],
  [
    `{${FILES}, "b": {"url": "ftp://host"}}`,
    'The server "b" is not valid: url: Expected an http or https address.',
  ],
])('pasting %s is refused, and adds nothing', async ([json, message], { world }) => {
  const servers = await world.core.agents.mcp();
  await expect(servers.add({ json })).rejects.toThrow(message);
  expect(servers.list()).toEqual([]);
});

test('a server is added by its address or command, and what the address carries is not shown', async ({
  world,
}) => {
  const servers = await world.core.agents.mcp();
  await servers.add({ name: 'remote', target: 'https://me:pass@example.invalid/mcp?key=secret' });
  await servers.add({ name: 'local', target: 'KEY="a b" "/my tools/serve" --x=1 db://me:pass@host' });
  expect(await servers.enable('local', false)).toMatchObject([
    { target: 'https://example.invalid/mcp' },
    { target: "'/my tools/serve' --x=1 [hidden]", secrets: ['KEY'], enabled: false },
  ]);
  expect(await servers.remove('remote')).toHaveLength(1);
});

test('a custom agent is added by its name and command line', async ({ world }) => {
  const agents = await world.core.agents.external();
  const listed = await agents.add({ label: 'Mön Agent', command: 'TOKEN=abc sh "a b" $HOME' });
  expect(listed.at(-1)).toMatchObject({ id: 'mon-agent', label: 'Mön Agent', custom: true, problem: null });
  expect(JSON.parse(readFileSync(join(world.home, 'settings.json'), 'utf8')).agents).toEqual({
    'mon-agent': { label: 'Mön Agent', command: 'sh', args: ['a b', '$HOME'], env: { TOKEN: 'abc' } },
  });
  await expect(agents.add({ label: 'Shell', command: 'sh' })).rejects.toThrow('a built-in agent');
  await expect(agents.add({ label: 'x', command: 'sh "open' })).rejects.toThrow('The command cannot be read');
  await expect(agents.add({ label: 'x', command: 'A=1' })).rejects.toThrow('names no program');
  expect((await agents.remove('mon-agent')).map(({ id }) => id)).toEqual([
    'claude-code',
    'codex',
    'gemini',
    'opencode',
  ]);
});
