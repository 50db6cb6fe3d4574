import { expect, test } from '../testing/home.ts';
import { prompt, reply, writeThread } from '../testing/write-thread.ts';

test('finds a message, for its owner only', async ({ world }) => {
  writeThread(world.home, 'a', [prompt('Hello'), reply('Wrap it in useCallback')]);
  writeThread(world.home, 'b', [prompt('Hello'), reply('A callback')], { user_id: 'other' });
  const search = (query) => world.core.picker.search({ query, user_id: 'local', complete: true });
  expect((await search('callb')).items).toMatchObject([
    { thread_id: 'a', seq: 2, snippet_highlights: [[14, 19]] },
  ]);
  expect((await search('hello')).items).toMatchObject([{ thread_id: 'a', seq: 1, matched: 'title' }]);
});
