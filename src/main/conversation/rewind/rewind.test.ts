import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe } from 'vitest';
import { expect, gate, test } from '../../testing/home.ts';
import { filesHolding } from '../../testing/sandbox.ts';
import { prompt, reply } from '../../testing/write-thread.ts';
import { deleteThread } from '../delete-thread.ts';
import { listCheckpoints } from './checkpoint-rows.ts';
import { eraseRewound } from './erase.ts';
import { diffOfTurn, previewRewind, summarizeCheckpoints } from './preview.ts';
import { rewindThread } from './rewind.ts';
import { exists, rewind, run } from './testing/work.ts';

const prompts = async (world, id) =>
  (await world.messages(id)).filter(({ role }) => role === 'user').map(({ text }) => text);

async function twoTurns(world) {
  world.commit({ a: 'a\n', b: 'b\n' });
  const id = await run(world, 'echo one >> a');
  await run(world, 'mv a moved; echo new > made', id);
  return id;
}

test('each turn has a checkpoint, the files it changed and their diffs', async ({ world }) => {
  const id = await twoTurns(world);
  const end = world.events(id).find(({ type }) => type === 'turn_end');
  expect(end.changes.files).toMatchObject([{ path: 'a', change: 'modified', added: 1, deleted: 0 }]);
  expect(await diffOfTurn(world.core, id, end.seq, 'a')).toContain('+one');
  expect((await listCheckpoints(world.core, id)).items).toMatchObject([
    { turn: 2 },
    { turn: 1, prompt: '!echo one >> a' },
  ]);
  expect(await summarizeCheckpoints(world.core, id, [2, 1])).toEqual([
    { files: 3, added: 3, deleted: 2 },
    { files: 3, added: 3, deleted: 1 },
  ]);
});

test('with Exact, files and transcript go back, and after a restart an undo brings back both and your own edit', async ({
  world,
}) => {
  const id = await twoTurns(world);
  world.write({ b: 'mine\n' });
  expect(await rewind(world, id, 2, { exact: true })).toMatchObject({
    prompt: { text: 'mv a moved; echo new > made' },
    restored: ['a', 'b'],
    removed: ['made', 'moved'],
  });
  expect([world.read('a'), world.read('b'), await prompts(world, id)]).toEqual([
    'a\none\n',
    'b\n',
    ['echo one >> a'],
  ]);

  await rewindThread(world.reopen(), id, { undo: 'latest' });
  expect([exists(world, 'a'), world.read('b'), world.read('made')]).toEqual([false, 'mine\n', 'new\n']);
  expect(await prompts(world, id)).toHaveLength(2);
});

test('an undo after newer turns hides them, and can itself be undone', async ({ world }) => {
  const id = await twoTurns(world);
  await rewind(world, id, 2);
  await run(world, 'echo newer > newer', id);
  await rewindThread(world.core, id, { undo: 'latest' });
  expect([exists(world, 'newer'), (await prompts(world, id))[1]]).toEqual([
    false,
    'mv a moved; echo new > made',
  ]);
  await rewindThread(world.core, id, { undo: 'latest' });
  expect([world.read('newer'), exists(world, 'made'), (await prompts(world, id))[1]]).toEqual([
    'newer\n',
    false,
    'echo newer > newer',
  ]);
});

test('chat only leaves the files, files only leaves the chat, and the model sees only what is visible', async ({
  world,
}) => {
  const id = await twoTurns(world);
  await rewind(world, id, 2, { scope: 'chat' });
  expect([exists(world, 'made'), await prompts(world, id)]).toEqual([true, ['echo one >> a']]);
  await rewind(world, id, 1, { scope: 'files' });
  expect([world.read('a'), await prompts(world, id)]).toEqual(['a\n', ['echo one >> a']]);
  await world.say('Next', { thread: id });
  const sent = JSON.stringify(world.model.requests[0].messages);
  expect(sent).not.toContain('mv a');
  expect(sent).toMatch(/echo one.*has rewound these files.*made.*Next/);
});

test('what another thread or you changed is kept, also during a turn that only talked', async ({ world }) => {
  const id = await twoTurns(world);
  await run(world, 'echo theirs > b');
  const hold = gate();
  world.model.reply(hold, 'Just words');
  const { done } = await world.send('Talk', { thread: id });
  await expect.poll(() => world.events(id).at(-1).type).toBe('checkpoint');
  world.write({ mine: 'typed meanwhile\n' });
  hold.open();
  await done;

  const { kept } = await previewRewind(world.core, id, { turn: 1 });
  expect(kept.map(({ path }) => path)).toEqual(['b', 'mine']);
  await rewind(world, id, 1);
  expect([world.read('a'), world.read('b'), exists(world, 'mine')]).toEqual(['a\n', 'theirs\n', true]);
});

describe('is refused, with the reason,', () => {
  test('while this thread is running, or another has a step running, which is named', async ({ world }) => {
    const id = await twoTurns(world);
    const hold = gate();
    world.model.reply(hold, { call: 'shell', input: { command: 'touch started; sleep 600' } });
    const { thread_id: other } = await world.send('Slow work', { via: world.reopen() });
    await expect.poll(() => world.events(other).at(-1).type).toBe('checkpoint');
    await expect(rewind(world, other, 1)).rejects.toMatchObject({ code: 'busy' });
    await rewind(world, id, 2);
    expect(exists(world, 'made')).toBe(false);

    hold.open();
    await expect.poll(() => exists(world, 'started')).toBe(true);
    expect((await previewRewind(world.core, id, { turn: 1 })).busy).toContain('“Slow work”');
    await expect(rewind(world, id, 1)).rejects.toThrow('“Slow work”');
    await rewind(world, id, 1, { scope: 'chat' });
    expect(world.read('a')).toBe('a\none\n');
  });

  test('with no project, for a turn that is not there, and for a stale choice', async ({ world }) => {
    const { id } = await world.say('true', { agent: 'shell', project: null });
    expect((await listCheckpoints(world.core, id)).reason).toMatch(/no project/);
    await expect(rewind(world, id, 1)).rejects.toThrow(/no project. Its chat can be/);
    await expect(rewind(world, id, 5)).rejects.toThrow(/no turn 5/);
    await expect(rewindThread(world.core, id, { undo: 'latest' })).rejects.toThrow(/no rewind to undo/);
    await expect(rewind(world, id, 1, { scope: 'chat', revision: 9 })).rejects.toThrow(/from elsewhere/);
  });
});

test('a turn whose checkpoint fails runs, and says that it is unprotected', async ({ world }) => {
  world.commit({ a: '' });
  writeFileSync(world.core.paths.checkpoints, 'A file where the folder should be');
  const { id, status } = await world.say('true', { agent: 'shell' });
  expect(status).toBe('completed');
  expect(world.events(id)[1]).toMatchObject({
    type: 'checkpoint',
    commit: null,
    error: expect.stringMatching(/Not saved/),
  });
});

test('a restore that a crash kept from the log is rolled back at the next start', async ({ world }) => {
  const id = await twoTurns(world);
  await world.core.checkpoints.beginRestore({ root: world.project, thread: id, point: { seq: 1 }, seq: 99 });
  expect(exists(world, 'made')).toBe(false);
  await world.reopen().keepUp();
  expect([exists(world, 'made'), exists(world, 'a')]).toEqual([true, false]);
});

test('Erase leaves no trace of the rewound turns, keeps the rest, and reuses no number', async ({
  world,
}) => {
  world.commit({ a: 'a\n' });
  const id = await run(world, 'echo kept >> a');
  world.model.reply('zeppelin reply', { call: 'shell', input: { command: 'echo zeppelin' } });
  await world.say('zeppelin prompt', { thread: id, mode: 'ask', sender: { approves: false } });
  await world.core.threads.annotate(id, { type: 'pin', pinned: true });
  const { seq } = await rewind(world, id, 2);
  await world.core.drafts.saveDraft(id, { text: 'zeppelin prompt', attachments: [], options: {} });
  await world.core.threads.idle();
  expect(filesHolding(world.home, 'zeppelin')).toHaveLength(4);

  await eraseRewound(world.core, id, { withForks: false });
  expect(filesHolding(world.home, 'zeppelin')).toEqual([]);
  expect(await world.core.threads.read(id, ({ detail }) => detail)).toMatchObject({
    pinned: true,
    has_rewinds: false,
    revision: seq + 1,
    turn_count: 1,
  });
  await expect(rewindThread(world.core, id, { undo: 'latest' })).rejects.toMatchObject({
    code: 'unavailable',
  });
  await rewind(world, id, 1);
  expect(world.read('a')).toBe('a\n');
});

test('a project that was moved and relinked keeps its checkpoints and undo points', async ({ world }) => {
  const id = await twoTurns(world);
  await rewind(world, id, 2);
  const project = `${world.project}-moved`;
  renameSync(world.project, project);
  await world.core.threads.annotate(id, { type: 'relink', project });
  await rewindThread(world.core, id, { undo: 'latest' });
  expect(existsSync(join(project, 'made'))).toBe(true);
  await rewind(world, id, 1);
  expect([readFileSync(join(project, 'a'), 'utf8'), existsSync(world.project)]).toEqual(['a\n', false]);
});

test("a deleted thread's checkpoints go with it", async ({ world }) => {
  const id = await twoTurns(world);
  await deleteThread(world.core, world.core.turns, id, { withForks: false });
  expect(await world.core.checkpoints.list({ root: world.project, thread: id })).toEqual([]);
});

test('any run of turns, rewinds, undos and erasures shows what a plain list would', async ({ world }) => {
  const { core } = world;
  const action = fc.tuple(
    fc.constantFrom('say', 'say', 'say', 'rewind', 'rewind', 'undo', 'undo', 'erase', 'lose sidecars'),
    fc.nat(),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(action, { maxLength: 30, size: 'max' }), async (actions) => {
      const id = await core.threads.create({ user_id: 'local', agent: 'assistant' });
      let shown: string[] = [];
      let undoable: { seq: number; shown: string[] }[] = [];
      for (const [step, [kind, choice]] of actions.entries()) {
        if (kind === 'say') {
          await using writer = await core.threads.write(id);
          await writer.append(prompt(`turn ${step}`));
          await writer.append(reply(`turn ${step}`));
          shown = [...shown, `turn ${step}`];
        } else if (kind === 'rewind' && shown.length > 0) {
          undoable.push({
            seq: (await rewind(world, id, (choice % shown.length) + 1, { scope: 'chat' })).seq,
            shown,
          });
          shown = shown.slice(0, choice % shown.length);
        } else if (kind === 'undo' && undoable.length > 0) {
          const target = undoable[choice % undoable.length];
          undoable.push({ seq: (await rewindThread(core, id, { undo: target.seq })).seq, shown });
          ({ shown } = target);
        } else if (kind === 'erase' && undoable.length > 0) {
          await eraseRewound(core, id, { withForks: false });
          undoable = [];
          expect(readFileSync(world.logPath(id), 'utf8').match(/"turn \d+"/g) ?? []).toHaveLength(
            shown.length * 2,
          );
        } else if (kind === 'lose sidecars') {
          rmSync(core.threads.files(id)[choice % 2 ? 'meta' : 'offsets'], { force: true });
        }
        await core.threads.read(id, (thread) => {
          const texts = (entries) =>
            entries
              .filter(({ role }) => role === 'assistant')
              .map(({ text }) => text)
              .toArray();
          expect(texts(thread.after(0))).toEqual(shown);
          expect(texts(thread.before(Infinity)).reverse()).toEqual(shown);
          expect(shown.map((_, index) => thread.prompt(index + 1).text)).toEqual(shown);
          expect(thread.detail).toMatchObject({
            turn_count: shown.length,
            message_count: shown.length * 2,
            ...(shown[0] && { title: shown[0] }),
          });
        });
      }
      const numbers = world.events(id).map(({ seq }) => seq);
      expect(numbers).toEqual([...new Set(numbers)].sort((a, b) => a - b));
    }),
    { seed: 3, numRuns: 40 },
  );
});
