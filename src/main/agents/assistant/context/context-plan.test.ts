// The plan alone, on threads in memory that grow at random.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ThreadEvent } from '../../../../shared/log/events.ts';
import { AT, prompt, reply } from '../../../testing/write-thread.ts';
import { planTrim } from './context-plan.ts';
import { readContext, weigh } from './context.ts';
import { RequestBuilder } from '../request/request-messages.ts';
import { RequestSeries } from '../request/request-series.ts';
import { readOnce } from '../../history/read-once.ts';

class MemoryThread {
  readonly summary = { turns: 0 };
  readonly events = [];
  readonly prompts = [];
  reads = 0;

  add(event) {
    if (event.role === 'user') this.summary.turns++;
    const entry = { ...event, seq: this.events.length + 1, at: AT, turn: this.summary.turns };
    this.events.push(entry);
    if (event.role === 'user') this.prompts.push(entry);
    return entry;
  }
  *before(seq, kinds?) {
    for (let at = Math.min(seq - 1, this.events.length); at > 0; at--)
      if (!kinds || kinds.includes(this.events[at - 1].role ?? 'other')) yield this.at(at);
  }
  at(seq) {
    this.reads++;
    return this.events[seq - 1];
  }
  prompt(turn) {
    this.reads++;
    return this.prompts[turn - 1];
  }
}

const modelOf = (tokens) => ({
  name: `model-${tokens}`,
  window: tokens * 2,
  budget: { tokens, images: true, pdfs: false, tools: true },
});

/** Plans a request, and logs what the assistant would. */
function request(thread, model, summaryFails = false) {
  const plan = planTrim(thread, readContext(thread, model), model.budget);
  if (plan) {
    const { trim, summaryTokens } = plan;
    const text = 's'.repeat(summaryTokens * 3);
    const written = {
      type: 'context_summary',
      model: model.name,
      before: trim.messages_before,
      through_turn: 1,
      text,
    };
    const summary_seq = summaryTokens > 0 && !summaryFails ? thread.add(written).seq : trim.summary_seq;
    const event = thread.add({
      type: 'context_trim',
      model: model.name,
      window: model.window,
      ...trim,
      summary_seq,
    });
    ThreadEvent.parse(JSON.parse(JSON.stringify(event)));
  }
  const context = readContext(thread, model);
  const recipient = { model, budget: model.budget, preamble: '' };
  const { messages } = new RequestBuilder(recipient, undefined).build(context);
  const text = JSON.stringify(messages);
  // What goes on from the last request must be what is built afresh.
  thread.running ??= { events: readOnce(thread), series: new RequestSeries(undefined) };
  const { events, series } = thread.running;
  expect(JSON.stringify(series.next(readContext(events, model), recipient).messages)).toBe(text);
  return { plan, context, messages, text };
}

function addStep(thread, outputs: number[]) {
  const tool_calls = outputs.map((_, n) => ({ id: `c${n}`, name: 'read', target: 'a', input: {} }));
  thread.add(reply('', { tool_calls }));
  for (const [n, size] of outputs.entries()) {
    const fields = {
      role: 'tool',
      call_id: `c${n}`,
      name: 'read',
      target: 'a',
      status: 'ok',
      duration_ms: 0,
    };
    thread.add(reply('o'.repeat(size), fields));
    if (size % 7 === 0) thread.add(reply('A note', { role: 'system' }));
  }
}

const size = fc.oneof(
  { weight: 6, arbitrary: fc.nat(300) },
  { weight: 3, arbitrary: fc.nat(6000) },
  fc.nat(60_000),
);
const turn = fc.record({
  said: size,
  steps: fc.array(fc.array(size, { minLength: 1, maxLength: 4 }), { maxLength: 6 }),
  answer: size,
  summaryFails: fc.boolean(),
  tokens: fc.constantFrom(...Array(10).fill(6000), 2500, 20_000),
});

test('every request fits, pairs its calls, keeps the first and latest prompts, and begins as the last did', () => {
  fc.assert(
    fc.property(fc.array(turn, { minLength: 5, maxLength: 30 }), (turns) => {
      const thread = new MemoryThread();
      let previous;
      for (const [index, { said, steps, answer, summaryFails, tokens }] of turns.entries()) {
        const model = modelOf(tokens);
        const latest = thread.add(prompt(`<${index}|${'p'.repeat(said)}|${index}>`, { session_id: 's' }));
        for (const outputs of [...steps, undefined]) {
          const { plan, context, messages, text } = request(thread, model, summaryFails);
          expect(weigh(context, model.budget).tokens).toBeLessThanOrEqual(tokens);
          expect(text.length / 3.5).toBeLessThan(tokens * 1.25);
          expect(planTrim(thread, context, model.budget)).toBeUndefined();

          for (const { text: words } of [thread.prompts[0], latest]) {
            expect(text.includes(words.slice(0, 3)) && text.includes(words.slice(-3))).toBe(true);
            if (words.length / 3.5 < tokens * 0.1) expect(text.includes(words)).toBe(true);
          }
          // Only earlier prompts are set apart as past.
          expect(text.includes(`<user_message turn=\\"${index + 1}\\">`)).toBe(false);
          expect(text.includes('No result was recorded')).toBe(false);
          expect(context.messages[0]?.role).not.toBe('tool');
          if (!plan && previous?.tokens === tokens)
            expect(text.startsWith(JSON.stringify(previous.messages).slice(0, -3))).toBe(true);
          previous = { tokens, messages };
          if (outputs) addStep(thread, outputs);
        }
        thread.add(reply(`a${'a'.repeat(answer)}`));
      }
    }),
    { seed: 18, numRuns: 40 },
  );
});

test('short prompts all stay, and a huge one crowds out none of them', () => {
  const thread = new MemoryThread();
  const model = modelOf(20_000);
  for (let n = 1; n <= 80; n++) {
    thread.add(prompt(n % 20 === 10 ? 'huge '.repeat(9000) : `Rule ${n}.`, { session_id: 's' }));
    request(thread, model);
    thread.add(reply('r'.repeat(5000)));
  }
  expect(request(thread, model).text.match(/Rule \d+\./g)).toHaveLength(76);
});

test('large results are trimmed at every step without a summary at every step', () => {
  const thread = new MemoryThread();
  const model = modelOf(6000);
  thread.add(prompt('Read them all'));
  for (let step = 0; step < 150; step++) {
    addStep(thread, [48_000]);
    request(thread, model);
  }
  expect(thread.events.filter(({ type }) => type === 'context_summary').length).toBeOneOf([2, 3, 4, 5, 6]);
  expect(request(thread, model).text).toMatch(/<summary.*Read them all.*do not start over.*o{2000}/);
});

test('a request reads no more of 100,000 events than of 5,000', () => {
  const [few, many] = [2500, 50_000].map((turns) => {
    const thread = new MemoryThread();
    for (let n = 0; n < turns; n++)
      for (const event of [prompt('Question'), reply('Answer')]) thread.add(event);
    thread.add(prompt('Next'));
    for (let n = 0; n < 2; n++) request(thread, modelOf(20_000));
    return thread.reads;
  });
  expect(many).toBe(few);
});
