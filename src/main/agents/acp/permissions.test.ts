import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../../testing/home.ts';
import { call, deciding, permission, result, scriptedAgent } from './testing/scripted.ts';

const agent = 'scripted';
const run = (toolCallId: string, command = 'make') => ({
  toolCallId,
  kind: 'execute',
  title: 'Run',
  rawInput: { command },
});
const edit = (path: string, oldText: string | null, newText: string) => ({
  toolCallId: path,
  kind: 'edit',
  content: [{ type: 'diff', path, oldText, newText }],
});
const answers = (scripted) =>
  scripted.heard('answer').map(({ outcome }) => outcome.optionId ?? outcome.outcome);

test('a grant for the thread spares the question, and is still only "once" to the agent', async ({
  world,
}) => {
  const scripted = scriptedAgent(world);
  scripted.will([
    ...[permission(run('a')), result('a', 'ok'), permission(run('b')), result('b', 'ok')],
    permission(run('c', 'make clean')),
    permission(run('d'), ['allow_always', 'reject_once']),
  ]);
  const { asked } = await deciding(world, [{ choice: 'thread' }, { choice: 'deny', reason: '' }]);

  expect(asked).toEqual(
    ['make', 'make clean'].map((command) => ({ kind: 'command', command, folder: world.project })),
  );
  expect(answers(scripted)).toEqual(['allow_once', 'allow_once', 'reject_once', 'reject_once']);
});

test('the reason for a denial reaches the agent, once', async ({ world }) => {
  const scripted = scriptedAgent(world);
  scripted.will([permission(run('a')), result('a', 'Rejected', 'failed')], [permission(run('b'))]);
  const deny = { choice: 'deny', reason: 'Use ninja.' };
  const { id, status } = await deciding(world, [deny, deny]);

  expect(status).toBe('completed');
  expect(scripted.prompts()).toEqual(['Go', '[Your request (shell make) was denied: Use ninja.]']);
  expect((await world.messages(id)).filter(({ role }) => role === 'tool')).toMatchObject(
    Array(2).fill({ status: 'denied', text: 'Denied. Use ninja.' }),
  );
});

test('an edit is shown against the file as it is, and writing it through Clew keeps its encoding', async ({
  world,
}) => {
  world.write({ 'a.txt': Buffer.from('\ufeffone\r\ntwo\r\n', 'utf16le'), 'b.txt': 'precious\n' });
  const [a, b] = ['a.txt', 'b.txt'].map((name) => join(world.project, name));
  const scripted = scriptedAgent(world);
  scripted.will([
    { ask: 'fs/read_text_file', params: { path: a, line: 2, limit: 1 } },
    permission(edit(a, 'two', '2')),
    { ask: 'fs/write_text_file', params: { path: a, content: 'one\n2\n' } },
    { ask: 'fs/read_text_file', params: { path: b } },
    permission(edit(b, null, 'new\n')),
    { ask: 'fs/write_text_file', params: { path: b, content: 'something else\n' } },
  ]);
  const { asked } = await deciding(world, [
    { choice: 'once' },
    { choice: 'once' },
    { choice: 'deny', reason: '' },
  ]);

  expect(scripted.heard('answer')[0].content).toBe('two\n');
  expect(asked).toMatchObject([
    { kind: 'edit', path: 'a.txt', diff: expect.stringContaining(' one\n-two\n+2\n') },
    { kind: 'edit', path: 'b.txt', diff: expect.stringContaining('-precious\n+new\n') },
    { kind: 'edit', path: 'b.txt', diff: expect.stringContaining('-precious\n+something else\n') },
  ]);
  expect(readFileSync(a)).toEqual(Buffer.from('\ufeffone\r\n2\r\n', 'utf16le'));
  expect(world.read('b.txt')).toBe('precious\n');
});

test('a write that belongs to no call is recorded as one', async ({ world }) => {
  scriptedAgent(world).will([
    { ask: 'fs/write_text_file', params: { path: join(world.project, 'new.txt'), content: 'x\n' } },
  ]);
  const { id } = await world.say('Go', { agent });
  expect((await world.messages(id)).at(-1)).toMatchObject({
    name: 'edit',
    target: 'new.txt',
    status: 'ok',
    diff: { text: expect.stringContaining('+x') },
  });
});

test('"accept edits" lets through edits only, and none in the git folder or an agent’s settings', async ({
  world,
}) => {
  world.commit({ 'a.txt': 'a\n' });
  symlinkSync('.git/config', join(world.project, 'link'));
  const at = (name: string) => join(world.project, name);
  scriptedAgent(world).will([
    permission(edit(at('a.txt'), 'a', 'b')),
    permission(edit(at('link'), '[core]', '[other]')),
    permission({ ...edit(at('a.txt'), 'a\n', ''), toolCallId: 'rm', kind: 'delete', title: 'Delete a.txt' }),
    permission({ ...edit(at('.claude/settings.json'), null, '{}'), title: 'Write settings' }),
    call('web', { kind: 'fetch', title: 'Fetch', rawInput: { page: 'docs' } }),
    permission({ toolCallId: 'web' }),
  ]);
  const { asked } = await deciding(world, Array(4).fill({ choice: 'once' }), { mode: 'accept_edits' });
  expect(asked).toMatchObject([
    { kind: 'edit', path: '.git/config' },
    { kind: 'tool', name: 'Scripted: Delete a.txt', input: expect.stringContaining('-a\n') },
    {
      kind: 'tool',
      name: 'Scripted: Write settings',
      input: expect.stringContaining('.claude/settings.json'),
    },
    { kind: 'tool', name: 'Scripted: Fetch', input: '{\n  "page": "docs"\n}' },
  ]);
});

test('file requests stay inside the workspace, even with all allowed', async ({ world }) => {
  const outside = join(world.root, 'outside.txt');
  const scripted = scriptedAgent(world);
  const read = (path: string) => ({ ask: 'fs/read_text_file', params: { path } });
  scripted.will([
    { ask: 'fs/write_text_file', params: { path: outside, content: 'x' } },
    read(join(world.home, 'settings.json')),
    read(join(world.project, 'absent.txt')),
    permission(edit(outside, null, 'x')),
  ]);
  await world.say('Go', { agent });

  expect(scripted.heard('answer')).toMatchObject([
    { error: expect.stringContaining('outside the workspace') },
    { error: expect.stringContaining("Clew's own folder") },
    { error: expect.stringContaining('Resource not found') },
    { outcome: { optionId: 'reject_once' } },
  ]);
  expect(existsSync(outside)).toBe(false);
});

test('reading or searching outside the workspace asks', async ({ world }) => {
  const scripted = scriptedAgent(world);
  const locations = [{ path: join(world.root, 'logs') }];
  scripted.will(['read', 'search'].map((kind) => permission({ toolCallId: kind, kind, locations })));
  const { asked } = await deciding(world, Array(2).fill({ choice: 'once' }));
  expect(asked).toEqual(Array(2).fill({ kind: 'read', ...locations[0] }));
  expect(answers(scripted)).toEqual(['allow_once', 'allow_once']);
});

test('Stop answers an open question as cancelled', async ({ world }) => {
  const scripted = scriptedAgent(world);
  scripted.will([permission(run('a')), { stopReason: 'cancelled' }]);
  const { thread_id: id, done } = await world.send('Go', { agent, mode: 'ask' });
  await expect.poll(() => world.core.turns.running(id)?.live.approval).toBeTruthy();
  world.core.turns.stop(id);

  expect((await done).status).toBe('stopped');
  expect(answers(scripted)).toEqual(['cancelled']);
  expect((await world.messages(id)).at(-1)).toMatchObject({ role: 'tool', status: 'stopped' });
});
