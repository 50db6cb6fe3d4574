import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, gate, test } from '../../testing/home.ts';
import { filesHolding } from '../../testing/sandbox.ts';
import { listBranches } from '../rewind/branches.ts';
import { eraseRewound } from '../rewind/erase.ts';
import { previewRemoval } from '../rewind/forget-files.ts';
import { rewindThread } from '../rewind/rewind.ts';
import { exists, rewind, run, shell, undo as undoRewind } from '../rewind/testing/work.ts';
import { revert, undo } from './act.ts';
import { statsOf } from './review.ts';
import { numbered, reviewing } from './testing/reviewing.ts';

const lastRequest = (world) => JSON.stringify(world.model.requests.at(-1));

test('a hunk is reverted and brought back byte for byte, however the file is saved', async ({ world }) => {
  const forms = {
    crlf: (text) => Buffer.from(text.replaceAll('\n', '\r\n')),
    latin: (text) => Buffer.from(text, 'latin1'),
    marked: (text) => Buffer.from(`\ufeff${text}`),
    unended: (text) => Buffer.from(text.trimEnd()),
    wide: (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
    wideBig: (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
  };
  const saved = (edits, folder = '') =>
    Object.fromEntries(
      Object.entries(forms).map(([name, save]) => [
        folder + name,
        save(numbered(20, { 10: 'café', ...edits })),
      ]),
    );
  const now = () =>
    Object.fromEntries(Object.keys(forms).map((name) => [name, readFileSync(join(world.project, name))]));
  const each = (hunks) => Object.fromEntries(Object.keys(forms).map((name) => [name, hunks]));
  world.write({ ...saved({}), ...saved({ 1: 'top', 20: 'end' }, '../new/') });
  const id = await run(world, 'cp ../new/* .');
  const thread = reviewing(world, id, 'thread');
  for (const name of ['crlf', 'wideBig'])
    expect(await thread.changed(name)).toEqual([
      ['-line 1', '+top'],
      ['-line 20', '+end'],
    ]);
  expect(await thread.file('wide')).toMatchObject({ kind: 'text', added: 2, deleted: 2 });

  const { seq, summary } = await thread.revert(each([1]));
  expect([summary, now()]).toEqual(['Reverted 6 changes in 6 files', saved({ 1: 'top' })]);
  await undo(world.core, id, seq);
  expect(now()).toEqual(saved({ 1: 'top', 20: 'end' }));
  await thread.revert(each([0]));
  expect(now()).toEqual(saved({ 20: 'end' }));
  expect(await rewind(world, id, 1)).toMatchObject({ kept: [] });
  expect(now()).toEqual(saved({}));
});

test('a stale hunk is refused, and an edit to other lines is spared', async ({ world }) => {
  world.write({ a: numbered(30) });
  const id = await run(world, "sed -i 's/^line 2$/one/; s/^line 20$/two/' a");
  const thread = reviewing(world, id, 'thread');
  const [first, second] = [await thread.select({ a: [0] }), await thread.select({ a: [1] })];
  world.write({ a: numbered(30, { 2: 'one, edited', 20: 'two' }) });
  const attempt = (selections) => revert(world.core, { ...thread.request, selections });
  await expect(attempt(first)).rejects.toThrow('a has changed since this diff was shown');
  const twice = await Promise.allSettled([attempt(second), attempt(second)]);
  expect(twice.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  expect(world.read('a')).toBe(numbered(30, { 2: 'one, edited' }));
});

test('a rewind leaves reverted what came before it, and takes back the rest', async ({ world }) => {
  world.write({ a: numbered(40) });
  const id = await run(world, "sed -i 's/^line 2$/one/' a; seq 20 > made");
  await run(world, "sed -i 's/^line 20$/two/; s/^line 30$/three/' a; sed -i s/^5/five/ made", id);
  const [turn, thread] = [reviewing(world, id, 'turn'), reviewing(world, id, 'thread')];
  await thread.revert({ a: [0, 1] });
  await turn.revert({ made: [0] });
  expect([await turn.paths(), await turn.changed('a')]).toEqual([['a'], [['-line 30', '+three']]]);

  expect(await rewind(world, id, 2)).toMatchObject({ restored: ['a'], kept: [{ path: 'a' }] });
  expect(world.read('a')).toBe(numbered(40));
  expect(world.events(id).at(-1).stale_files).toEqual(['a']);
  await undoRewind(world, id);
  expect(world.read('a')).toBe(numbered(40, { 30: 'three' }));
  expect(await rewind(world, id, 1)).toMatchObject({ removed: ['made'], kept: [] });
  expect(world.read('a')).toBe(numbered(40));
});

test('what the undo of a revert brought back stays with its branch', async ({ world }) => {
  world.write({ a: numbered(40) });
  const id = await run(world, "sed -i 's/^line 5$/one/; s/^line 30$/two/' a");
  const { seq } = await reviewing(world, id, 'thread').revert({ a: [0] });
  await rewind(world, id, 1);
  await run(world, 'touch b', id);
  async function switchBranch() {
    const branches = await world.core.threads.read(id, listBranches);
    await rewindThread(world.core, id, { branch: branches.find(({ current }) => !current).id });
  }
  await switchBranch();
  await undo(world.core, id, seq);
  expect(world.read('a')).toBe(numbered(40, { 5: 'one', 30: 'two' }));
  await switchBranch();
  expect(world.read('a')).toBe(numbered(40));
  await switchBranch();
  expect(world.read('a')).toBe(numbered(40, { 5: 'one', 30: 'two' }));
});

test('an Erase takes its lines out of unsent comments, and is refused after another rewind', async ({
  world,
}) => {
  const id = await run(world, 'echo kept > a');
  await run(world, 'echo okapi > b', id);
  await run(world, 'true', id);
  const comment = (path, line) => ({
    id: path,
    path,
    mark: { side: 'new', old: 0, new: 1, text: line, above: '' },
    span: 1,
    quote: `+${line}`,
    text: 'Why?',
  });
  const comments = [comment('a', 'kept'), comment('b', 'okapi')];
  await world.core.drafts.saveReview(id, { comments, viewed: [], commit_message: '' });
  await rewind(world, id, 3);
  const { digest } = await previewRemoval(world.core, id, 'erase');
  await rewind(world, id, 2);
  await expect(eraseRewound(world.core, id, { withForks: false, digest })).rejects.toThrow('has changed');
  await eraseRewound(world.core, id, { withForks: false });
  expect(filesHolding(world.home, 'okapi')).toEqual([]);
  expect((await world.core.drafts.review(id)).comments).toMatchObject([
    comments[0],
    { text: 'Why?', quote: '' },
  ]);
});

test('what a revert brought back goes with the turn that made it', async ({ world }) => {
  world.write({ a: numbered(9) });
  const id = await run(world, "sed -i '4a added' a");
  await run(world, 'sed -i /added/d a', id);
  await reviewing(world, id, 'turn').revert({ a: [0] });
  expect(await rewind(world, id, 1)).toMatchObject({ restored: ['a'], kept: [] });
  expect(world.read('a')).toBe(numbered(9));
});

test('the user’s own work stays reverted through a rewind, and Delete rescues it', async ({ world }) => {
  world.commit({ a: numbered(30) });
  const id = await run(world, "sed -i 's/^line 2$/one/' a; echo x > made");
  world.write({ a: numbered(30, { 2: 'one', 20: 'mine' }), notes: 'mine\n' });
  await reviewing(world, id, 'uncommitted').revert({ a: [1], notes: true, made: true });
  expect(await statsOf(world.core, [id])).toEqual({ [id]: { files: 1, added: 1, deleted: 1 } });
  await rewind(world, id, 1);
  expect([world.read('a'), exists(world, 'notes')]).toEqual([numbered(30), false]);
  const { rescued } = await previewRemoval(world.core, id, 'delete');
  expect(rescued).toEqual(['a', 'notes'].map((name) => join(world.project, name)));
});

test('a revert works in the middle of a turn, and the model is told after its results', async ({ world }) => {
  world.write({ a: numbered(30) });
  const waiting =
    "touch ../started; until [ -e ../go ]; do sleep 0.02; done; sed -i 's/^line 9$/later/' a; echo finished";
  world.model.reply(shell("sed -i 's/^line 2$/one/; s/^line 20$/two/' a"), shell(waiting));
  const { thread_id: id, done } = await world.send('Go');
  await expect.poll(() => exists(world, '../started')).toBe(true);
  await reviewing(world, id, 'turn').revert({ a: [0] });
  world.write({ '../go': '' });
  await done;
  expect(lastRequest(world)).toMatch(/finished\\n.*The user has reverted some of the changes/);
  expect(lastRequest(world)).not.toContain('No result was recorded');
  expect((await reviewing(world, id, 'thread').changed('a')).flat()).toEqual([
    '-line 9',
    '+later',
    '-line 20',
    '+two',
  ]);
  expect(await rewind(world, id, 1)).toMatchObject({ kept: [] });
  expect(world.read('a')).toBe(numbered(30));
});

test('a file that a step is changing is not reverted', async ({ world }) => {
  const id = await run(world, 'echo x > a');
  const page = { root: world.project, thread: id, seq: 1, prompt_seq: 1 };
  const step = {
    id: 'edit',
    began: Date.now(),
    command: false,
    external: false,
    paths: [join(world.project, 'a')],
  };
  await world.core.checkpoints.beginStep({ ...page, step });
  await expect(reviewing(world, id, 'thread').revert({ a: true })).rejects.toMatchObject({ code: 'busy' });
  await world.core.checkpoints.endStep({ ...page, id: 'edit', ended: Date.now() });
  await reviewing(world, id, 'thread').revert({ a: true });
  expect(exists(world, 'a')).toBe(false);
});

test('counts that are asked for as soon as a revert is in the log include it', async ({ world }) => {
  const id = await run(world, 'echo x > made');
  const { checkpoints } = world.core;
  const noticed = gate();
  let stats!: Promise<unknown>;
  const asking = {
    __proto__: checkpoints,
    pendingRestores: (root) => checkpoints.pendingRestores(root).finally(noticed.open),
  };
  const reverting = {
    __proto__: checkpoints,
    async commitRestore(root) {
      stats = statsOf({ ...world.core, checkpoints: asking }, [id]);
      await Promise.race([stats, noticed.opened]);
      return checkpoints.commitRestore(root);
    },
  };
  await reviewing({ ...world, core: { ...world.core, checkpoints: reverting } }, id, 'thread').revert({
    made: true,
  });
  expect(await stats).toEqual({ [id]: null });
});

test('a revert that is undone after an Erase goes with its turn', async ({ world }) => {
  const id = await run(world, 'echo first > first.txt');
  await run(world, 'echo second > second.txt', id);
  await run(world, 'echo third > third.txt', id);
  await rewind(world, id, 3);
  const { seq } = await reviewing(world, id, 'thread').revert({ 'second.txt': true });
  await eraseRewound(world.core, id, { withForks: false });
  await undo(world.core, id, seq);

  expect(await rewind(world, id, 2)).toMatchObject({ removed: ['second.txt'], kept: [] });
});

test('Erase keeps whose the lines are that an undone revert brought back', async ({ world }) => {
  world.commit({ a: numbered(30) });
  const id = await run(world, "sed -i '1s/.*/by the thread/' a");
  const { seq } = await reviewing(world, id, 'thread').revert({ a: true });
  await run(world, 'echo other > other.txt', id);
  await rewind(world, id, 2);
  world.write({ a: numbered(30, { 15: 'mine' }) });
  await undo(world.core, id, seq);
  world.write({ a: numbered(30, { 1: 'by the thread', 15: 'mine', 30: 'mine too' }) });
  await eraseRewound(world.core, id, { withForks: false });

  await rewind(world, id, 1);
  expect(world.read('a')).toBe(numbered(30, { 15: 'mine', 30: 'mine too' }));
});
