import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, type World } from '../../testing/home.ts';
import { writeFiles } from '../../testing/sandbox.ts';
import { changeSettings, deciding, standIn, modes } from '../acp/testing/scripted.ts';
import { httpServer, stdioServer, TOKEN } from './testing/servers.ts';
import { ADD, offered, withRole } from './testing/turns.ts';

const TRUST = { choice: 'once' };
const REFUSE = { choice: 'deny', reason: '' };

const fileOf = (mcpServers: object) => JSON.stringify({ mcpServers }, null, 2);
const list = (world: World, servers: object) => writeFiles(world.project, { '.mcp.json': fileOf(servers) });
const siteOf = ({ project }: World) => ({ project, folder: project });

/** A turn in Allow all, which trusts nothing. Any question beyond `decisions` is refused. */
async function turn(world: World, decisions: object[] = [], options = {}) {
  const result = await deciding(world, [...decisions, REFUSE], {
    agent: 'assistant',
    mode: 'allow_all',
    ...options,
  });
  expect(result.status).toBe('completed');
  return { ...result, notes: (await withRole(world, result.id, 'system')).map(({ text }) => text) };
}

test('nothing starts until that very content is trusted, and a refusal lasts until Settings changes it', async ({
  world,
}) => {
  const calc = stdioServer(world);
  list(world, { calc: calc.entry });
  const { asked, notes } = await turn(world, [REFUSE]);
  expect(asked).toMatchObject([{ kind: 'trust', source: join(world.project, '.mcp.json') }]);
  expect(JSON.parse(asked[0].content)).toEqual({ calc: calc.entry });
  expect(notes).toEqual([expect.stringContaining('Settings → MCP servers')]);
  expect(await turn(world, [], { via: world.reopen() })).toMatchObject({ asked: [], notes: [] });
  const servers = await world.core.agents.mcp();
  await servers.check('calc', siteOf(world));
  expect(calc.started()).toEqual([]);

  await servers.trust(siteOf(world), asked[0], true);
  expect((await turn(world)).asked).toEqual([]);
  expect(offered(world)).toContain(ADD.call);
  await servers.trust(siteOf(world), asked[0], false);
  expect(calc.running()).toEqual([]);

  await servers.trust(siteOf(world), asked[0], true);
  list(world, { calc: { ...calc.entry, args: [...calc.entry.args, '--more'] } });
  expect((await turn(world, [REFUSE])).asked).toHaveLength(1);
  expect([offered(world), calc.running()]).toEqual([[], []]);
});

test('with nobody to ask it is skipped and said once, and an API user never gets it', async ({ world }) => {
  await using remote = await httpServer();
  list(world, { calc: remote.entry });
  const { id } = await turn(world, [], { sender: { approves: false } });
  const { notes } = await turn(world, [], { thread: id, sender: { approves: false } });
  expect(notes).toEqual([expect.stringMatching(/\.mcp\.json are skipped.*can trust them/)]);
  expect(offered(world)).toEqual([]);

  await turn(world, [TRUST]);
  expect(offered(world)).toContain(ADD.call);
  expect(await turn(world, [], { sender: { approves: false, remote: { tools: [] } } })).toMatchObject({
    notes: [],
  });
  expect(offered(world)).toEqual([]);
});

test("variables are filled in and masked, and the nearest file wins, also over the user's server", async ({
  world,
}) => {
  await using remote = await httpServer();
  const unused = stdioServer(world);
  delete unused.entry.env.API_TOKEN;
  changeSettings(world, { mcp: { calc: unused.entry } });
  const calc = {
    type: 'http',
    url: `\${CALC_URL:-${remote.entry.url}}`,
    headers: { Authorization: 'Bearer ${PLAIN}' },
  };
  world.commit({
    '.mcp.json': `\ufeff${fileOf({ calc: unused.entry, other: { command: '${UNSET}' } })}`.replaceAll(
      '\n',
      '\r\n',
    ),
    'app/.mcp.json': fileOf({ calc }),
  });
  const options = { via: world.reopen({ PLAIN: TOKEN }), project: join(world.project, 'app') };
  world.model.reply(ADD, { call: 'shell', input: { command: 'echo "$PLAIN"' } });
  const { id, notes } = await turn(world, [TRUST], options);
  expect((await withRole(world, id, 'tool')).map(({ text }) => text.trim())).toEqual([
    '5',
    expect.stringContaining('[masked secret: Authorization]'),
  ]);
  expect(notes).toEqual([expect.stringMatching(/"other".*UNSET is not set/)]);
  expect(unused.started()).toEqual([]);
});

test("trust holds in a worktree, which goes by the project's file if git ignores it", async ({ world }) => {
  await using remote = await httpServer();
  world.commit({ '.gitignore': '.mcp.json\n' });
  list(world, { calc: remote.entry });
  await turn(world, [TRUST]);
  expect((await turn(world, [], { worktree: {} })).asked).toEqual([]);
  expect(offered(world)).toContain(ADD.call);
});

test('a file that is broken, too large, or a link out of the repository is named once and skipped', async ({
  world,
}) => {
  const path = join(world.project, '.mcp.json');
  writeFiles(world.root, { 'outside.json': fileOf({ calc: { command: 'calc' } }) });
  const faults = {
    'not valid JSON': () => writeFiles(world.project, { '.mcp.json': '{"mcpServers": {' }),
    'up to 64 KiB': () => list(world, { calc: { command: 'c'.repeat(70_000) } }),
    'ordinary file': () => mkdirSync(path),
    'leaves the repository': () => symlinkSync(join(world.root, 'outside.json'), path),
  };
  for (const [told, cause] of Object.entries(faults)) {
    rmSync(path, { recursive: true, force: true });
    cause();
    const { id } = await turn(world, [], { sender: { checkpoints: false } });
    expect(await turn(world, [], { thread: id, sender: { checkpoints: false } })).toMatchObject({
      asked: [],
      notes: [expect.stringContaining(told)],
    });
  }
});

test('Claude Code is passed the trusted servers, and told to start none of the file by itself', async ({
  world,
}) => {
  const claude = standIn(world, 'claude-code', { modes: modes('default') });
  const opened = async (decision: object) => {
    await turn(world, [decision], { via: claude.core, agent: 'claude-code' });
    const { mcpServers, _meta } = claude.heard('session/new').at(-1);
    const { settings, strictMcpConfig } = _meta.claudeCode.options;
    return [
      mcpServers.slice(0, -1).map(({ name }) => name),
      settings.disabledMcpjsonServers,
      strictMcpConfig,
    ];
  };
  const { entry } = stdioServer(world);
  list(world, { first: entry });
  expect(await opened(REFUSE)).toEqual([[], ['first'], undefined]);
  list(world, { second: entry });
  expect(await opened(TRUST)).toEqual([['second'], ['second'], undefined]);
  list(world, { third: entry, padding: { command: 'c'.repeat(70_000) } });
  expect(await opened(TRUST)).toEqual([[], [], true]);
});
