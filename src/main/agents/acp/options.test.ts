import { turnOptions } from '../../cli/run/turn-options.ts';
import { expect, test } from '../../testing/home.ts';
import { scriptedAgent, select } from './testing/scripted.ts';

const agent = 'scripted';
const configOptions = [
  select('llm', 'model', 'small', 'large'),
  select('thinking', 'thought_level', 'low', 'max'),
  select('fast', 'speed', 'off', 'on'),
];
const optionsSet = (scripted) =>
  scripted.heard('session/set_config_option').map(({ configId, value }) => `${configId}=${value}`);

test('the model is set first, and then the other options, by value or by name', async ({ world }) => {
  const scripted = scriptedAgent(world, { configOptions });
  await world.say('Go', { agent, agent_options: { fast: 'on', effort: 'MAX', model: 'large' } });

  expect(optionsSet(scripted)).toEqual(['llm=large', 'fast=on', 'thinking=max']);
  expect((await (await world.core.agents.external()).list()).at(-1).detail.options).toMatchObject([
    { key: 'model', initial: 'small', choices: [{ value: 'small' }, { value: 'large' }] },
    { key: 'effort', initial: 'low' },
    { key: 'fast', initial: 'off' },
  ]);
});

test('a model that the agent lacks fails the turn, and an effort gives a note', async ({ world }) => {
  const scripted = scriptedAgent(world, { configOptions });
  const { error } = await world.say('Go', { agent, agent_options: { model: 'huge' } });
  expect(error.message).toBe('Scripted has no model "huge". It has: small, large.');
  expect(scripted.prompts()).toEqual([]);

  const { id } = await world.say('Go', { agent, agent_options: { effort: 'none' } });
  expect(await world.messages(id)).toMatchObject([
    { text: 'Go' },
    { role: 'system', text: 'Scripted has no effort "none". It has: low, max.' },
    { text: 'Done.' },
  ]);
});

test("an older agent's list of models is used too", async ({ world }) => {
  const availableModels = ['a', 'b'].map((modelId) => ({ modelId, name: modelId }));
  const scripted = scriptedAgent(world, { models: { currentModelId: 'a', availableModels } });
  await world.say('Go', { agent, agent_options: { model: 'b' } });
  expect(scripted.heard('session/set_model')).toMatchObject([{ modelId: 'b' }]);
});

test("--resume keeps the thread's last agent and its model, unless a flag says otherwise", async ({
  world,
}) => {
  scriptedAgent(world, { configOptions });
  const { id: thread } = await world.say('One', { model: 'mock/other' });
  await world.say('Two', { agent, thread, agent_options: { model: 'large', effort: 'max' } });
  await world.say('true', { agent: 'shell', thread });
  const resumed = (flags = {}) => turnOptions(world.reopen({ CLEW_MODEL: 'mock/default' }), thread, flags);

  expect(await resumed()).toMatchObject({ agent, agent_options: { model: 'large', effort: 'max' } });
  expect((await resumed({ model: 'small' })).agent_options).toEqual({ model: 'small', effort: 'max' });
  expect(await resumed({ agent: 'assistant' })).toMatchObject({ agent: 'assistant', model: 'mock/other' });
  await expect(resumed({ agent: 'assistant', effort: 'max' })).rejects.toThrow('--effort takes one of');
});

test("a turn's tokens are counted once, apart from how full the context is", async ({ world }) => {
  const used = (used: number, more = {}) => ({ sessionUpdate: 'usage_update', used, size: 1000, ...more });
  const usage = { totalTokens: 340, inputTokens: 50, cachedReadTokens: 250, outputTokens: 40 };
  scriptedAgent(world).will([
    used(120),
    { sessionUpdate: 'tool_call', toolCallId: 'a', title: 'Think', kind: 'think', status: 'completed' },
    used(200, { cost: { amount: 0.5, currency: 'USD' } }),
    'Done.',
    { stopReason: 'end_turn', usage },
  ]);
  const { id } = await world.say('Go', { agent });
  expect(await world.core.threads.read(id, ({ summary }) => summary.spent)).toEqual({
    input_tokens: 300,
    output_tokens: 40,
    cost_usd: 0.5,
  });
  expect((await world.messages(id)).at(-1).usage.context_tokens).toBe(200);
});

test('a resumed conversation is charged only what it has cost since', async ({ world }) => {
  const costing = (amount: number) => [
    { sessionUpdate: 'usage_update', used: 1, size: 10, cost: { amount, currency: 'USD' } },
    'Done.',
  ];
  scriptedAgent(world, { capabilities: { loadSession: true } }).will(costing(2), costing(5));
  const { id } = await world.say('One', { agent });
  await world.say('Two', { agent, thread: id, via: world.reopen() });
  expect((await world.messages(id)).flatMap(({ usage }) => usage?.cost_usd ?? [])).toEqual([2, 3]);
});
