import { WINDOW_SENDER } from '../../conversation/turn/sender.ts';
import { expect, test, type World } from '../../testing/home.ts';
import { scriptedAgent } from '../acp/testing/scripted.ts';
import { callTools, withRole } from '../mcp/testing/turns.ts';

const ASK = {
  call: 'ask_user',
  input: { question: 'Which?', choices: ['Red', 'Green', 'Blue'], multiple: true },
};
const STEPS = [
  { text: 'Find the leak', status: 'completed' },
  { text: 'Mend the pipe', status: 'in_progress' },
];

async function untilAsked(world: World, options = {}) {
  const { thread_id: id, done } = await world.send('Go', options);
  await expect.poll(() => world.core.turns.statuses()[id]).toBe('needs_answer');
  const { question } = world.core.turns.running(id).live;
  const answer = (answers) => world.core.turns.answer(id, question.id, answers);
  const result = async () => (await done, (await withRole(world, id, 'tool'))[0]);
  return { id, question, answer, done, result };
}

test('the to-do list is a plan, which the model still has after a summary', async ({ world }) => {
  const { id } = await callTools(world, [{ call: 'todo', input: { steps: STEPS } }]);
  expect(world.events(id).filter(({ type }) => type === 'plan')).toMatchObject([{ steps: STEPS }]);
  const { tools } = world.model.requests.at(-1);

  await (
    await world.core.turns.summarise(id, world.options, WINDOW_SENDER)
  ).done;
  await world.say('Go on', { thread: id, mode: 'plan', sender: { approves: false } });
  const request = world.model.requests.at(-1);
  expect(JSON.stringify(request.messages)).toContain('- in_progress: Mend the pipe');
  expect(request.messages.some(({ tool_calls }) => tool_calls)).toBe(false);
  expect(request.tools).toEqual(tools);
});

test('a question waits for an answer that fits it, and takes one only', async ({ world }) => {
  world.model.reply(ASK);
  const { answer, result } = await untilAsked(world);
  expect(() => answer([{ chosen: [3], typed: '' }])).toThrow('not among the choices');
  expect(() => answer([])).toThrow('needs an answer');
  answer([{ chosen: [2, 0], typed: ' and matt ' }]);
  expect((await result()).text).toBe('The user chose: Red\nThe user chose: Blue\nThe user wrote: and matt');
  expect(() => answer(null)).toThrow();
});

test('a question ends on a skip, on Stop, on a message, and at once with nobody to ask', async ({
  world,
}) => {
  const endings = {
    skipped: ({ answer }) => answer(null),
    Stopped: ({ id }) => world.core.turns.stop(id),
    'message instead': ({ id }) => world.send('Make it pink', { thread: id }),
  };
  for (const [told, end] of Object.entries(endings)) {
    world.model.reply(ASK);
    const asked = await untilAsked(world);
    await end(asked);
    expect((await asked.result()).text).toContain(told);
  }
  expect(world.model.requests.at(-1).messages.at(-1).content).toContain('Make it pink');
  const { results } = await callTools(world, [ASK], { sender: { approves: false } });
  expect(results[0].text).toMatch(/^Nobody is here/);
});

test("an external agent's form is the same kind of question", async ({ world }) => {
  const scripted = scriptedAgent(world);
  const properties = {
    colour: { type: 'string', title: 'Colour', oneOf: [{ const: 'r', title: 'Red', description: 'Warm' }] },
    colour_custom: { type: 'string', title: 'Other' },
    rooms: { type: 'array', items: { type: 'string', enum: ['hall', 'attic'] } },
    coats: { type: 'integer' },
    gloss: { type: 'boolean' },
  };
  const params = { mode: 'form', message: 'Paint?', requestedSchema: { properties, required: ['coats'] } };
  scripted.will([{ ask: 'elicitation/create', params }, 'Done.']);
  const { question, answer, done } = await untilAsked(world, { agent: 'scripted' });
  expect(question.parts[0]).toMatchObject({ choices: [{ label: 'Red', detail: 'Warm' }], typed: 'text' });
  const withCoats = (coats: string) => [
    { chosen: [0], typed: 'dark' },
    { chosen: [1], typed: '' },
    { chosen: [], typed: coats },
    { chosen: [1], typed: '' },
  ];
  expect(() => answer(withCoats('1.5'))).toThrow('whole number');
  answer(withCoats('2'));
  await done;
  expect(scripted.heard('answer')).toMatchObject([
    {
      action: 'accept',
      content: { colour: 'r', colour_custom: 'dark', rooms: ['attic'], coats: 2, gloss: false },
    },
  ]);
});
