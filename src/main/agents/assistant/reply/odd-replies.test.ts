// What small models and compatible servers send, and how a turn ends when a reply is no use.
import fc from 'fast-check';
import { describe } from 'vitest';
import { WINDOW_SENDER } from '../../../conversation/turn/sender.ts';
import { expect, test } from '../../../testing/home.ts';
import { ThinkTags } from './think-tags.ts';
import { coerceInput } from './tool-input.ts';
import { plainObjectSchema } from '../request/tool-schema.ts';

const retry = async (world, id) => (await world.core.turns.retry(id, world.options, WINDOW_SENDER)).done;
const lastRequest = (world) => JSON.stringify(world.model.requests.at(-1).messages);

describe('<think> tags', () => {
  test('hold reasoning, and not the answer', async ({ world }) => {
    world.model.reply('<thi', 'nk>Let me see</th', 'ink>\n\nFour');
    const { id } = await world.say('2 + 2?');
    expect((await world.messages(id))[1]).toMatchObject({
      text: 'Four',
      reasoning: [{ text: 'Let me see' }],
    });
  });

  test.for([
    ['Let me see\n</think>\n\nFour', 'Four'],
    ['```\n</think>\n```', '```\n</think>\n```'],
  ])('that lack the opening one, as in %j, leave the answer %j', async ([whole, text], { world }) => {
    world.model.reply(whole);
    expect((await world.messages((await world.say('2 + 2?')).id))[1].text).toBe(text);
  });

  test.for([
    ['\n<think>a < b</think> c </think>', 'a < b', 'c </think>'],
    ['Write <think>this</think>', '', 'Write <think>this</think>'],
    ['<think>never closed </th', 'never closed </th', ''],
    ['<thin', '', '<thin'],
  ])('in %j are read alike wherever the stream is split', ([whole, reasoning, text]) => {
    const cuts = fc.uniqueArray(fc.nat(whole.length)).map((places) => [0, ...places.sort((a, b) => a - b)]);
    fc.assert(
      fc.property(cuts, (places) => {
        const tags = new ThinkTags();
        const deltas = [
          ...places.flatMap((place, n) => tags.push(whole.slice(place, places[n + 1]))),
          ...tags.end(),
        ];
        const read = { reasoning: '', text: '' };
        for (const { type, delta } of deltas) read[type] += delta;
        expect(read).toEqual({ reasoning, text });
      }),
    );
  });
});

describe('a call', () => {
  test.for([
    ['a number in quotes', 'read', { path: 'a.txt', offset: '2' }, '2\ttwo'],
    [
      'null, or 0, for what is not wanted',
      'read',
      { path: 'a.txt', offset: null, limit: 0 },
      '1\tone\n2\ttwo',
    ],
    ['JSON that is encoded twice', 'read', JSON.stringify('{"path":"a.txt","limit":2}'), '1\tone\n2\ttwo'],
    ['a name with a prefix', 'functions.Read', { path: 'a.txt' }, '1\tone\n2\ttwo'],
  ])('may have %s', async ([, call, input, text], { world }) => {
    world.write({ 'a.txt': 'one\ntwo' });
    world.model.reply({ call, input });
    const { id } = await world.say('Read');
    expect((await world.messages(id))[2]).toMatchObject({ status: 'ok', name: 'read', text });
  });

  test('is mended at any depth, and what its schema allows is left alone', () => {
    const properties = {
      flags: { type: 'array', items: { type: 'boolean' } },
      text: { type: 'string' },
      empty: { type: 'string' },
      nullable: { type: ['string', 'null'] },
      count: { type: 'integer' },
      needed: { type: 'integer' },
    };
    const input = {
      flags: '["True", false]',
      text: '2',
      empty: '',
      nullable: null,
      count: 'many',
      needed: null,
    };
    expect(coerceInput(input, { type: 'object', properties, required: ['needed'] })).toEqual({
      ...input,
      flags: [true, false],
    });
  });

  test('that the output limit cut off is not run, and Retry tells the model why', async ({ world }) => {
    world.model.reply(
      { call: 'write', input: '{"path":"a.txt","content":"The beginn' },
      { finish: 'length' },
    );
    const { id, status } = await world.say('Write');
    expect(status).toBe('failed');
    expect(() => world.read('a.txt')).toThrow();
    expect((await retry(world, id)).status).toBe('completed');
    expect(lastRequest(world)).toContain('The output limit cut off a call to write');
  });

  test('that keeps failing is pointed out, and then ends the turn', async ({ world }) => {
    world.model.otherwise(() => [{ call: 'read', input: { path: 'absent.txt' } }]);
    const { error } = await world.say('Read');
    expect(error.message).toBe('The same call to read has failed 5 times, so the turn was stopped.');
    const told = world.model.requests.map((request) =>
      JSON.stringify(request).includes('Try something else'),
    );
    expect(told).toEqual([false, false, false, true, true]);
  });

  test('may fail any number of times while changes are made between', async ({ world }) => {
    for (let n = 0; n < 6; n++) {
      world.model.reply({ call: 'read', input: { path: 'absent.txt' } });
      world.model.reply({ call: 'write', input: { path: `${n}.txt`, content: '' } });
    }
    expect((await world.say('Try')).status).toBe('completed');
    expect(lastRequest(world)).not.toContain('Try something else');
  });
});

test('a schema with choices at its top is offered as one object', () => {
  const [text, number] = [{ type: 'string' }, { type: 'number' }];
  const $defs = { byUrl: { properties: { id: number, url: text }, required: ['id', 'url'] } };
  const anyOf = [
    { properties: { id: text, path: text }, required: ['id', 'path'] },
    { $ref: '#/$defs/byUrl' },
  ];
  expect(
    plainObjectSchema({ $defs, anyOf, allOf: [{ properties: { mode: text }, required: ['mode'] }] }),
  ).toEqual({
    $defs,
    type: 'object',
    properties: { mode: text, id: { anyOf: [text, number] }, path: text, url: text },
    required: ['mode', 'id'],
  });
});

test.for([[[]], [[' \n']], [[{ reasoning: 'Hmm' }]]])(
  'the empty reply %j fails, and can be retried',
  async ([steps], { world }) => {
    world.model.reply(...steps);
    const { id, error } = await world.say('Hello');
    expect(error).toEqual({ code: 'provider', message: 'The model sent an empty reply.' });
    expect((await retry(world, id)).status).toBe('completed');
  },
);

test.for([
  ['"auto" tool choice requires --enable-auto-tool-choice', 'tools', /takes no tools/],
  ["Unsupported parameter: 'reasoning_effort'", 'reasoning_effort', /refused the reasoning effort/],
])(
  'after the refusal %j the model is asked without %s, and a note says so',
  async ([message, field, note], { world }) => {
    world.model.otherwise((request) => (field in request ? [{ status: 400, message }] : ['Fine']));
    const { id } = await world.say('Hello', { effort: 'high' });
    expect((await world.messages(id)).map(({ text }) => text)).toEqual([
      'Hello',
      expect.stringMatching(note),
      'Fine',
    ]);
  },
);
