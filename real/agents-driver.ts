// Runs a real agent in Clew's core, against a mock of its own provider.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { expect, type World } from '../src/main/testing/home.ts';
import { startModelServer, type Step } from '../src/main/testing/model-server.ts';
import type { RealAgent } from './agents-table.ts';

export const ALLOW = { choice: 'once' };
export const deny = (reason: string) => ({ choice: 'deny', reason });

export async function drive(world: World, agent: RealAgent) {
  world.commit({ 'a.txt': 'one\n', 'b.txt': 'precious\n' });
  const model = await startModelServer({ vendor: agent.vendor });
  onTestFinished(async () => {
    await model.close();
    expect(model.refusals).toEqual([]);
  });
  const env = agent.setUp(world, model);
  const script: (Step | Step[])[] = [];
  model.otherwise((request) => (agent.isTurn(request) ? [script.shift() ?? 'Done.'].flat() : ['A title']));
  const requests = () => model.requests.filter(agent.isTurn);
  const asked = [];
  let answer = (): object | undefined => ALLOW;

  function open() {
    const home = world.reopen(env);
    home.turns.on('update', (id, { type, approval }) => {
      if (type !== 'approval' || !approval) return;
      asked.push(approval.action);
      const decision = answer();
      if (decision) queueMicrotask(() => home.turns.decide(id, approval.id, decision));
    });
    return home;
  }
  let home = open();
  const options = (rest = {}) => ({ ...world.options, agent: agent.id, mode: 'ask', ...rest });

  return {
    model,
    asked,
    options,
    requests,
    home: () => home,
    at: (name: string) => join(world.project, name),
    exists: (name: string) => existsSync(join(world.project, name)),
    /** Scripts the model's next replies, one for each argument. */
    will: (...replies: (Step | Step[])[]) => void script.push(...replies),
    /** Drops the replies that a refusal left unused. */
    forget: () => void script.splice(0),
    /** Questions are allowed until this says otherwise. With no decision, one is left waiting. */
    answer: (next: typeof answer) => void (answer = next),
    /** All that the model was last sent. */
    lastRequest: () => JSON.stringify(requests().at(-1)),
    send: (text: string, rest = {}) => world.send(text, { via: home, ...options(rest) }),
    /** Runs a turn that must complete, and gives its thread. */
    async say(text: string, rest = {}) {
      const { id, status, error } = await world.say(text, { via: home, ...options(rest) });
      expect({ status, error }).toEqual({ status: 'completed' });
      return id;
    },
    async restart() {
      await home.close();
      home = open();
    },
  };
}
