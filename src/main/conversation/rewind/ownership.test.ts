// Whose change is it? Two threads and a person work in one folder.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe } from 'vitest';
import { call, permission, result, scriptedAgent } from '../../agents/acp/testing/scripted.ts';
import { expect, gate, test } from '../../testing/home.ts';
import { writeFiles } from '../../testing/sandbox.ts';
import { CheckpointStore } from '../../workspace/checkpoints/snapshots/store.ts';
import { TICK_MS } from '../../workspace/git/paths.ts';
import { WINDOW_SENDER } from '../turn/sender.ts';
import { diffOfTurn, previewRewind } from './preview.ts';
import {
  exists,
  lastChanges,
  pathsOf,
  read,
  rewind,
  run,
  runHeld,
  shell,
  undo,
  write,
} from './testing/work.ts';

async function waitingApproval(world, id) {
  await expect.poll(() => world.core.turns.running(id)?.live.approval).toBeTruthy();
  return () => world.core.turns.decide(id, world.core.turns.running(id).live.approval.id, { choice: 'once' });
}
const because = ({ kept }) => Object.fromEntries(kept.map((file) => [file.path, file.because]));

describe('a change is not the thread’s', () => {
  test('if another process’s file tool made it during the thread’s command', async ({ world }) => {
    world.commit({ a: 'a\n' });
    const finish = await runHeld(world, 'echo more >> a', 'slow');
    world.model.reply(write('new/b.txt', 'theirs'));
    const other = (await world.say('Write', { via: world.reopen() })).id;
    const id = await finish();
    expect([lastChanges(world, id), lastChanges(world, other)]).toMatchObject([
      { files: [{ path: 'a' }] },
      { files: [{ path: 'new/b.txt' }] },
    ]);
    expect(lastChanges(world, id).unsure).toBeUndefined();

    expect(await rewind(world, id, 1)).toMatchObject({
      restored: ['a'],
      removed: [],
      kept: [{ path: 'new/b.txt' }],
    });
    await rewind(world, other, 1);
    expect([world.read('a'), exists(world, 'new')]).toEqual(['a\n', false]);
  });

  test('if a thread in a nested repository made it during the thread’s command', async ({ world }) => {
    world.commit({ a: 'a\n' });
    await run(world, 'git init -q app');
    const project = join(world.project, 'app');
    const finish = await runHeld(world, 'echo more >> a', 'slow');
    world.model.reply(write('written', 'theirs'), shell('mkdir d empty; echo > d/made'));
    const other = (await world.say('Write', { via: world.reopen(), project })).id;
    const id = await finish();
    expect(await rewind(world, id, 1)).toMatchObject({ restored: ['a'], removed: [] });
    expect(exists(world, 'app/empty')).toBe(true);
    expect(await rewind(world, other, 1)).toMatchObject({ removed: ['d/made', 'written'] });
  });

  test('if it was made between a failure and its retry, or while an approval waited', async ({ world }) => {
    world.commit({ a: 'a\n' });
    world.model.reply(gate());
    const { thread_id: id, done } = await world.send('Go');
    await expect.poll(() => world.model.requests).toHaveLength(1);
    world.core.turns.stop(id);
    await done;
    world.write({ a: 'by hand\n' });
    world.model.reply(shell('echo ours > ours'));
    const retry = await world.core.turns.retry(id, { ...world.options, mode: 'ask' }, WINDOW_SENDER);
    const allow = await waitingApproval(world, id);
    world.write({ mine: 'meanwhile' });
    allow();
    await retry.done;

    expect(pathsOf(lastChanges(world, id).files)).toEqual(['ours']);
    expect(await rewind(world, id, 1)).toMatchObject({ restored: [], removed: ['ours'] });
    expect([world.read('a'), world.read('mine')]).toEqual(['by hand\n', 'meanwhile']);
  });

  test('for certain while two commands ran: it stays unless it is taken', async ({ world }) => {
    world.commit({ a: 'a\n' });
    const finish = await runHeld(world, 'echo > before', 'first');
    await run(world, 'mkdir new; echo > new/during', null, { via: world.reopen() });
    const id = await finish();
    expect(lastChanges(world, id)).toMatchObject({
      files: [{ path: 'before' }],
      unsure: { paths: ['new/during'] },
    });
    expect(because(await previewRewind(world.core, id, { turn: 1 }))).toEqual({ 'new/during': 'unsure' });
    expect(await rewind(world, id, 1, { scope: 'files' })).toMatchObject({ removed: ['before'] });
    expect(await rewind(world, id, 1, { take: ['new/during'] })).toMatchObject({ removed: ['new/during'] });
    expect(exists(world, 'new')).toBe(false);
  });

  test('after it was taken and brought back, if it was unsure before', async ({ world }) => {
    const id = await run(world, 'true');
    const finish = await runHeld(world, 'true', 'first', { thread: id });
    await run(world, 'echo > theirs');
    await finish();
    expect(await rewind(world, id, 2, { take: ['theirs'] })).toMatchObject({ removed: ['theirs'] });
    await undo(world, id);
    for (const turn of [1, 2])
      expect(because(await previewRewind(world.core, id, { turn }))).toEqual({ theirs: 'unsure' });
  });
});

describe('in one file', () => {
  test('others’ lines stay through a rewind and its undo, and are not in the turn’s diff', async ({
    world,
  }) => {
    world.commit({ a: '1\n2\n3\n' });
    const hold = gate();
    world.model.reply(shell('sed -i s/1/one/ a'));
    world.model.reply(hold, { call: 'edit', input: { path: 'a', old_text: '3', new_text: 'three' } });
    const { thread_id: id, done } = await world.send('Go', { mode: 'allow_all' });
    await expect.poll(() => world.model.requests).toHaveLength(2);
    await expect.poll(() => world.core.checkpoints.threadsChanging(world.project)).toEqual([]);
    world.write({ a: 'one\nmine\n3\n' });
    hold.open();
    await done;
    const diff = await diffOfTurn(world.core, id, world.events(id).at(-1).seq, 'a');
    expect(diff.match(/^[+-]\w+/gm)).toEqual(['-1', '+one', '-3', '+three']);

    expect(await rewind(world, id, 1)).toMatchObject({ restored: ['a'], kept: [{ path: 'a' }] });
    expect(world.read('a')).toBe('1\nmine\n3\n');
    world.write({ a: '1\nmine\n3\nlater\n' });
    await run(world, 'echo theirs > b');
    expect((await undo(world, id)).summary).toBe('Rewind undone');
    expect([world.read('a'), world.read('b')]).toEqual(['one\nmine\nthree\nlater\n', 'theirs\n']);
    expect((await undo(world, id)).summary).toBe('Rewind redone');
    expect(world.read('a')).toBe('1\nmine\n3\nlater\n');
  });

  test('a conflict stays as it is, with no marker, until it is taken', async ({ world }) => {
    world.commit({ a: 'old\n' });
    const id = await run(world, 'echo agent > a; echo agent > made');
    world.write({ a: 'mine\n', made: 'agent\nmine\n' });
    expect(because(await previewRewind(world.core, id, { turn: 1 }))).toEqual({
      a: 'conflict',
      made: 'conflict',
    });
    await rewind(world, id, 1, { take: ['a'] });
    expect([world.read('a'), world.read('made')]).toEqual(['old\n', 'agent\nmine\n']);
    await undo(world, id);
    expect(world.read('a')).toBe('mine\n');
  });

  const text = Array.from({ length: 20 }, (_, line) => `line ${line}\n`).join('');
  test.for([
    ['its new name is edited', 'mv a b; echo more >> b', { b: `${text}more\nmine\n` }],
    ['its old name is used again', 'mv a b', { a: 'mine\n' }],
    ['its old name is now a folder', 'mv a b', { 'a/mine': '' }],
    ['what replaced it is edited', 'mv a b; echo new > a', { a: 'mine\n' }],
  ])('a rename stays whole if %s', async ([, command, edit], { world }) => {
    world.commit({ a: text });
    const id = await run(world, command);
    world.write(edit);
    expect(await rewind(world, id, 1)).toMatchObject({ restored: [], removed: [] });
    expect(world.read('b')).toContain(text);
  });
});

describe('an external agent', () => {
  const agent = 'scripted';

  test('owns what its commands change or remove, and the files that it names; the rest is unsure', async ({
    world,
  }) => {
    world.commit({ '.gitignore': '.env', gone: 'gone\n', named: 'old\n' });
    world.write({ '.env': 'old' });
    const at = (name) => join(world.project, name);
    const edit = (id, name) => ({ toolCallId: id, kind: 'edit', locations: [{ path: at(name) }] });
    scriptedAgent(world).will([
      call('run', { kind: 'execute', rawInput: { command: 'make' } }),
      { write: at('built'), content: 'x' },
      { remove: at('gone') },
      result('run', ''),
      call('edit', edit('edit', 'named')),
      { write: at('named'), content: 'new\n' },
      result('edit', ''),
      permission(edit('env', '.env')),
      { write: at('.env'), content: 'new' },
      result('env', ''),
      'Thinking',
      { until: join(world.root, 'go') },
    ]);
    const { thread_id: id, done } = await world.send('Go', { agent });
    await expect.poll(() => world.core.turns.running(id).live.text).toBe('Thinking');
    writeFiles(world.root, { 'project/mine': 'meanwhile', go: '' });
    await done;

    expect(lastChanges(world, id)).toMatchObject({ unsure: { paths: ['mine'] } });
    expect(await rewind(world, id, 1)).toMatchObject({
      restored: ['.env', 'gone', 'named'],
      removed: ['built'],
      kept: [{ path: 'mine' }],
    });
    expect(world.read('.env')).toBe('old');
  });

  test('does not own what the user made while its command awaited approval', async ({ world }) => {
    world.commit({ a: '' });
    const make = { toolCallId: 'run', kind: 'execute', rawInput: { command: 'make' } };
    scriptedAgent(world).will([
      call('run', { ...make, status: 'pending' }),
      permission(make),
      { write: join(world.project, 'built'), content: 'x' },
      result('run', ''),
    ]);
    const { thread_id: id, done } = await world.send('Go', { agent, mode: 'ask' });
    const allow = await waitingApproval(world, id);
    world.write({ mine: 'meanwhile' });
    allow();
    await done;
    expect(await rewind(world, id, 1)).toMatchObject({ removed: ['built'], kept: [{ path: 'mine' }] });
  });
});

test('a thread can go back to before a step, and on from there', async ({ world }) => {
  world.commit({ a: 'a\n' });
  world.model.reply(write('one', '1'), shell('echo 2 > two; rm a'), write('one', '3'));
  const { id } = await world.say('Go');
  const [, command, lastWrite] = (await world.messages(id)).filter(({ role }) => role === 'tool');
  world.write({ mine: '' });

  expect(await rewind(world, id, 1, { step: lastWrite.seq, scope: 'files', exact: true })).toMatchObject({
    restored: ['one'],
    removed: ['mine'],
  });
  expect([world.read('one'), exists(world, 'two')]).toEqual(['1', true]);
  expect(await rewind(world, id, 1, { step: command.seq })).toMatchObject({
    restored: ['a'],
    removed: ['two'],
    prompt: null,
  });
  expect([world.read('one'), pathsOf(lastChanges(world, id).files)]).toEqual(['1', ['one']]);

  await (
    await world.core.turns.retry(id, world.options, WINDOW_SENDER)
  ).done;
  const results = world.model.requests.at(-1).messages.filter(({ role }) => role === 'tool');
  expect(results.map(({ content }) => content)).toEqual([
    'Created one.',
    expect.stringContaining('not run'),
    expect.stringContaining('not run'),
  ]);
});

test('a retry in another project has its own checkpoint, and a rewind restores both', async ({ world }) => {
  world.commit({ a: 'first\n' });
  const second = join(world.root, 'second');
  writeFiles(second, { b: 'precious' });
  world.model.reply(read('a'));
  world.model.reply(write('a', 'changed'));
  world.model.reply(gate());
  const { thread_id: id, done } = await world.send('Go');
  await expect.poll(() => world.model.requests).toHaveLength(3);
  world.core.turns.stop(id);
  await done;
  world.model.reply(read('b'));
  world.model.reply(write('b', 'overwritten'));
  await (
    await world.core.turns.retry(id, { ...world.options, project: second }, WINDOW_SENDER)
  ).done;
  expect(world.events(id).flatMap(({ place }) => place?.checkpoint_root ?? [])).toEqual([
    world.project,
    second,
  ]);

  const both = () => [world.read('a'), readFileSync(join(second, 'b'), 'utf8')];
  expect((await rewind(world, id, 1)).restored).toEqual(['a', join(second, 'b')]);
  expect(both()).toEqual(['first\n', 'precious']);
  await undo(world, id);
  expect(both()).toEqual(['changed', 'overwritten']);
});

test('messages that were delivered together can each be rewound to', async ({ world }) => {
  const hold = gate();
  world.model.reply(hold, 'One moment');
  world.model.reply(write('made', ''));
  const { thread_id: thread, done } = await world.send('First');
  await world.send('Second', { thread });
  await world.send('Third', { thread });
  hold.open();
  await done;
  expect(await rewind(world, thread, 2)).toMatchObject({ removed: ['made'], prompt: { text: 'Second' } });
});

test('after the user has switched branch only the chat goes back, unless files are asked for', async ({
  world,
}) => {
  world.commit({ a: 'a\n' });
  const id = await run(world, 'git checkout -qb own; echo new > made');
  expect(await previewRewind(world.core, id, { turn: 1 })).toMatchObject({
    scope: 'both',
    switched_branch: null,
  });
  world.git('checkout', '-qb', 'other');
  expect(await previewRewind(world.core, id, { turn: 1 })).toMatchObject({
    scope: 'chat',
    switched_branch: expect.stringContaining('from own to other'),
  });
  expect(await rewind(world, id, 1)).toMatchObject({
    scope: 'chat',
    removed: [],
    warnings: [expect.stringContaining('Only the chat')],
  });
  await undo(world, id);
  expect((await rewind(world, id, 1, { scope: 'both' })).removed).toEqual(['made']);
});

test('nothing is written if the files to go back are no longer those of the preview', async ({ world }) => {
  const id = await run(world, 'echo > made');
  const { digests: previewed } = await previewRewind(world.core, id, { turn: 1, exact: true });
  world.write({ unseen: '' });
  await expect(rewind(world, id, 1, { exact: true, previewed })).rejects.toMatchObject({ code: 'conflict' });
  rmSync(join(world.project, 'unseen'));
  expect((await rewind(world, id, 1, { exact: true, previewed })).removed).toEqual(['made']);
});

test('a large ignored folder is a caveat only where a command ran', async ({ world }) => {
  world.commit({ '.gitignore': 'node_modules/\n' });
  world.write(Object.fromEntries(Array.from({ length: 2100 }, (_, name) => [`node_modules/a/${name}`, ''])));
  const id = await run(world, 'rm node_modules/a/1');
  world.model.reply(write('made', 'new'));
  await world.say('Go', { thread: id });
  expect(exists(world, 'made')).toBe(true);
  const caveatsAt = async (turn) => (await previewRewind(world.core, id, { turn })).not_restored;
  expect(await caveatsAt(2)).toEqual([]);
  expect(await caveatsAt(1)).toEqual([
    { path: 'node_modules', reason: expect.stringContaining('too large') },
  ]);
});

test('a save after a command has ended is not the command’s, however late its snapshot comes', async ({
  world,
}) => {
  world.commit({ a: 'a\n' });
  const [started, go] = [join(world.root, 'started'), join(world.root, 'go')];
  world.model.reply(shell(`touch '${started}'; until [ -e '${go}' ]; do sleep 0.02; done; echo x > made`));
  const { thread_id: id, done } = await world.send('Work');
  await expect.poll(() => existsSync(started)).toBe(true);
  {
    // As while another process takes a snapshot of its own.
    using _busy = await CheckpointStore.of(world.core.paths.checkpoints, world.project).lock();
    world.write({ '../go': '' });
    await expect.poll(() => world.model.requests.length).toBe(2);
    await sleep(TICK_MS);
    world.write({ mine: 'mine\n', a: 'a\nmine\n' });
  }
  await done;
  expect(await rewind(world, id, 1)).toMatchObject({ restored: [], removed: ['made'] });
  expect([world.read('mine'), world.read('a')]).toEqual(['mine\n', 'a\nmine\n']);
});
