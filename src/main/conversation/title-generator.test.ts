import { cleanTitle } from '../agents/assistant/title/title-text.ts';
import { expect, gate, test } from '../testing/home.ts';
import { startModelServer } from '../testing/model-server.ts';
import { filesHolding } from '../testing/sandbox.ts';
import { anthropic } from '../testing/vendors/anthropic.ts';
import { deleteThread } from './delete-thread.ts';
import { renameThread } from './describe-thread.ts';
import { forkThread } from './fork/fork.ts';
import { eraseRewound } from './rewind/erase.ts';
import { rewindThread } from './rewind/rewind.ts';
import { TitleGenerator } from './title-generator.ts';

const detailOf = (world, id) => world.core.threads.read(id, ({ detail }) => detail);
const titleOf = async (world, id) => (await detailOf(world, id)).title;
const hide = (world, id, turn) => rewindThread(world.core, id, { turn, scope: 'chat', keep: [] });

/** Holds the model's titles back. `asked` resolves at the first request. */
function holdTitles(model, title) {
  const [asked, answer] = [gate(), gate()];
  model.titles(() => (asked.open(), [answer, title]));
  return { asked: asked.opened, answer: answer.open };
}

test('a hosted model is asked beside the turn, cheaply, and the cost is counted', async ({ world }) => {
  await using server = await startModelServer({ vendor: anthropic });
  const via = world.reopen({ ANTHROPIC_BASE_URL: server.origin, ANTHROPIC_API_KEY: server.key });
  const titles = new TitleGenerator(via);
  const turn = gate();
  const title = holdTitles(server, '"Greeting the world."');
  server.reply('Hello', turn);
  const model = 'anthropic/claude-sonnet-4-5';
  const { thread_id: id, done } = await world.send('x'.repeat(50_000), { via, model, effort: 'high' });
  await title.asked;
  title.answer();
  await titles.idle();
  const during = await detailOf(world, id);
  expect(during).toMatchObject({ title: 'Greeting the world', spent: { input_tokens: 100 } });
  expect(during.spent.cost_usd).toBeGreaterThan(0);
  expect(server.titleRequests).toMatchObject([{ max_tokens: 1024, thinking: { type: 'disabled' } }]);
  expect(JSON.stringify(server.titleRequests).length).toBeLessThan(3000);

  turn.open();
  await done;
  await world.say('More', { thread: id, via, model });
  await titles.idle();
  expect([server.titleRequests.length, world.model.titleRequests.length]).toEqual([1, 0]);
});

test('any other server is asked between turns, and a new turn does not wait for it', async ({ world }) => {
  const titles = new TitleGenerator(world.core);
  const first = holdTitles(world.model, 'Given up');
  const askedBeforeLastStep = [];
  world.model.reply('Looking', { call: 'shell', input: { command: 'true' } });
  world.model.otherwise(() => (askedBeforeLastStep.push(world.model.titleRequests.length), ['Done.']));
  const { id } = await world.say('pwd', { agent: 'shell' });
  await world.say('First', { thread: id });
  await first.asked;

  world.model.titles(() => ['Asked again']);
  await world.say('Second', { thread: id });
  await titles.idle();
  expect(askedBeforeLastStep).toEqual([0, 1]);
  expect(await titleOf(world, id)).toBe('Asked again');
  expect(JSON.stringify(world.model.titleRequests[1])).toContain('First');
});

test('a model that must reason is asked again with little of it, and a failure is silent', async ({
  world,
}) => {
  const titles = new TitleGenerator(world.core);
  world.model.titles(({ reasoning_effort }) =>
    reasoning_effort === 'none'
      ? [{ status: 400, message: 'Unsupported value' }]
      : ['<think>Hm</think>Brief'],
  );
  const { id } = await world.say('One');
  await titles.idle();
  expect(await titleOf(world, id)).toBe('Brief');

  for (const failure of [[{ status: 500, message: 'Down' }], ['Cut sh', { finish: 'length' }]]) {
    world.model.titles(() => failure);
    const { id, status } = await world.say('Two');
    await titles.idle();
    expect([status, await titleOf(world, id)]).toEqual(['completed', 'Two']);
  }
  expect(world.model.titleRequests.map((body) => body.reasoning_effort)).toEqual([
    'none',
    'low',
    'none',
    'none',
  ]);
});

test('the user’s title stands, and none is asked for over the API or when turned off', async ({ world }) => {
  const titles = new TitleGenerator(world.core);
  const title = holdTitles(world.model, 'Too late');
  const { id } = await world.say('One');
  await title.asked;
  await renameThread(world.core, id, 'Mine');
  title.answer();
  await titles.idle();
  expect(await titleOf(world, id)).toBe('Mine');

  await world.say('Two', { sender: { remote: { tools: [] } } });
  await titles.idle();
  await world.core.settings.update(() => ({ generate_titles: false }));
  await world.say('Three');
  await titles.idle();
  expect(world.model.titleRequests).toHaveLength(1);
});

test('a title is hidden, shown again and erased with its prompt', async ({ world }) => {
  const { core } = world;
  const titles = new TitleGenerator(core);
  world.model.titles(() => ['Zeppelin']);
  const { id } = await world.say('One');
  await titles.idle();
  await (
    await forkThread(core, id)
  ).transcript;

  await world.say('Two', { thread: id });
  await hide(world, id, 2);
  await eraseRewound(core, id, { withForks: true });
  expect(await titleOf(world, id)).toBe('Zeppelin');

  await hide(world, id, 1);
  expect(await titleOf(world, id)).toBe('One');
  await rewindThread(core, id, { undo: 'latest' });
  expect((await core.picker.search({ query: 'zeppelin', complete: true })).items).toHaveLength(2);

  await hide(world, id, 1);
  world.model.titles(() => ['Afresh']);
  await world.say('Another start', { thread: id });
  await titles.idle();
  await eraseRewound(core, id, { withForks: true });
  await core.threads.idle();
  expect(await titleOf(world, id)).toBe('Afresh');
  expect([...filesHolding(world.home, 'Zeppelin'), ...filesHolding(world.home, 'zeppelin')]).toEqual([]);
});

test.for(['erased', 'deleted'])(
  'a title that comes after its prompt was %s is dropped',
  async (how, { world }) => {
    const { core } = world;
    const titles = new TitleGenerator(core);
    const title = holdTitles(world.model, 'Zeppelin');
    const { id } = await world.say('One');
    await title.asked;
    if (how === 'deleted') await deleteThread(core, core.turns, id, { withForks: false });
    else await hide(world, id, 1).then(() => eraseRewound(core, id, { withForks: false }));
    title.answer();
    await titles.idle();
    expect(filesHolding(world.home, 'Zeppelin')).toEqual([]);
  },
);

test.for([
  ['**Title:** "Fix the `sum` bug."', 'Fix the sum bug'],
  ['Here is a title:\n\n# Port C# to __init__.py\nIt sums it up.', 'Port C# to __init__.py'],
  ['```text\n「合計の修正」\n```', '合計の修正'],
  ['"a" versus "b"', '"a" versus "b"'],
  ['Safe\u202e\u0007 name', 'Safe name'],
  [`Sure, ${'and then '.repeat(20)}`, ''],
  ['…', ''],
])('%j is cleaned to %j', ([reply, title]) => expect(cleanTitle(reply)).toBe(title));
