import { expect, test } from '../../testing/home.ts';
import { prompt, reply, writeThread } from '../../testing/write-thread.ts';

const minute = (number: number) => new Date(Date.UTC(2026, 0, 1, 0, number)).toISOString();

test('threads are grouped by project in the order of their prompts, a few of each', async ({ world }) => {
  const write = (id: string, project: string | null, at: number, ...more: object[]) =>
    writeThread(world.home, id, [prompt(id, { project }), ...more], {}, minute(at));
  for (let number = 0; number < 9; number++) write(`a${number}`, '/work/app', 10 + number);
  write('replied', '/play/app', 5, reply('Much later', { at: minute(99) }));
  write('loose', null, 30);
  write('pinned', '/work/app', 1, { type: 'pin', pinned: true });
  write('archived', '/old', 50, { type: 'pin', pinned: true }, { type: 'archive', archived: true });
  writeThread(world.home, 'hers', [prompt('Hers', { project: '/work/app' })], { user_id: 'ada' });
  await world.core.picker.reconcile();
  const outline = async (request = {}) => {
    const { groups, has_more_projects } = await world.core.picker.outline({
      ...{ user_id: 'local', projects: 10, extra_rows: {}, include: [] },
      ...request,
    });
    const lines = groups.map(
      ({ key, threads, has_more }) =>
        `${key}: ${threads.map(({ id }) => id).join(' ')}${has_more ? ' …' : ''}`,
    );
    return has_more_projects ? [...lines, '…'] : lines;
  };

  expect(await outline()).toEqual([
    'pinned: pinned',
    'no project: loose',
    '/work/app: a8 a7 a6 a5 a4 a3 …',
    '/play/app: replied',
  ]);
  expect(await outline({ projects: 1 })).toEqual(['pinned: pinned', 'no project: loose', '…']);
  expect(await outline({ projects: 1, include: ['a0', 'a7', 'hers', 'archived', 'gone'] })).toEqual([
    'pinned: pinned',
    'no project: loose',
    '/work/app: a8 a7 a6 a5 a4 a3 a0 …',
    '…',
  ]);
  expect(await outline({ extra_rows: { '/work/app': 2 }, include: ['a0'] })).toContain(
    '/work/app: a8 a7 a6 a5 a4 a3 a2 a1 a0',
  );
});
