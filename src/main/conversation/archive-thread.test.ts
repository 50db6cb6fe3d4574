import { expect, gate, test } from '../testing/home.ts';
import { archiveThread, unarchiveThread } from './archive-thread.ts';

const OUTLINE = { user_id: 'local', projects: 10, extra_rows: {}, include: [] };

test('an archived thread leaves the outline, is still listed and found, and comes back', async ({
  world,
}) => {
  const { core } = world;
  const { id } = await world.say('Feed the axolotl');
  const archived = async () => (await world.reopen().picker.listReconciled({})).items[0].archived;

  await archiveThread(core, core.turns, id);
  expect(await archived()).toBe(true);
  expect(await core.picker.outline({ ...OUTLINE, include: [id] })).toMatchObject({
    groups: [],
    has_archived: true,
  });
  expect((await core.picker.list({ user_id: 'local', archived: true })).items).toHaveLength(1);
  expect((await core.picker.search({ query: 'axolotl', complete: true })).items[0]).toMatchObject({
    thread_id: id,
    archived: true,
  });

  await unarchiveThread(core, id);
  expect((await core.picker.list({ user_id: 'local', archived: true })).items).toEqual([]);

  await archiveThread(core, core.turns, id);
  await world.say('And again', { thread: id });
  expect(await archived()).toBe(false);
});

test('archiving stops a turn here and keeps its words, but leaves one in another process', async ({
  world,
}) => {
  const { core } = world;
  world.model.reply('So far', gate());
  const spoke = new Promise((resolve) =>
    core.turns.on('update', (_id, { type }) => type === 'text' && resolve()),
  );
  const { thread_id: id, done } = await world.send('Go');
  await spoke;

  const other = world.reopen();
  await expect(archiveThread(other, other.turns, id)).rejects.toMatchObject({ code: 'busy' });
  await archiveThread(core, core.turns, id);
  expect((await done).status).toBe('stopped');
  expect((await world.messages(id)).at(-1).text).toBe('So far');
  expect(world.events(id).at(-1)).toMatchObject({ type: 'archive', archived: true });
});
