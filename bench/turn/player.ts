// One agent with a home, a repository and a model of its own. The model answers at once, and keeps the time.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { type ModelServer, startModelServer } from '../../src/main/testing/model-server.ts';
import { createSandbox, type Sandbox } from '../../src/main/testing/sandbox.ts';
import { Project } from '../checkpoints/project.ts';
import type { Agent } from './agents.ts';
import { Task } from './task.ts';

export const PROMPT = 'Make the changes.';
export const LAST_WORDS = 'All done.';

/** In milliseconds. */
export interface Timeline {
  whole: number;
  toFirstRequest: number;
  /** From the end of each reply to the next request. */
  gaps: number[];
  afterLastReply: number;
}

export class Player implements AsyncDisposable {
  readonly agent: Agent;
  readonly sandbox: Sandbox;
  readonly env: NodeJS.ProcessEnv;
  readonly #model: ModelServer;
  readonly #project: Project;

  private constructor(agent: Agent, sandbox: Sandbox, model: ModelServer, project: Project) {
    this.agent = agent;
    this.sandbox = sandbox;
    this.env = { ...sandbox.env, PWD: sandbox.project, SHELL: '/bin/bash', ...agent.setUp(sandbox, model) };
    this.#model = model;
    this.#project = project;
  }

  static async create(agent: Agent, files: number): Promise<Player> {
    const [sandbox, model] = await Promise.all([createSandbox(), startModelServer({ vendor: agent.vendor })]);
    const project = new Project(sandbox.project, files);
    await project.create();
    return new Player(agent, sandbox, model, project);
  }

  /** Times a turn that `send` starts and waits for, and fails unless every change was made. */
  async play(calls: number, send: () => Promise<unknown>): Promise<Timeline> {
    const task = new Task(this.#project, calls);
    const replies = [...task.calls(this.agent.tools), LAST_WORDS];
    const exchanges: ModelServer['times'] = [];
    this.#model.otherwise((request) => {
      this.#model.requests.length = 0;
      if (!this.agent.isTurn(request)) return ['A title'];
      exchanges.push(...this.#model.times.slice(-1));
      return replies.splice(0, 1);
    });
    const started = performance.now();
    await send();
    const ended = performance.now();
    assert.deepEqual([replies, this.#model.refusals], [[], []], this.agent.name);
    task.assertDone();

    const asked = [...exchanges.map((exchange) => exchange.asked), ended];
    const waits = [started, ...exchanges.map(({ answered }) => answered)].map(
      (at, next) => (asked[next] ?? NaN) - at,
    );
    return {
      whole: ended - started,
      toFirstRequest: waits[0] ?? NaN,
      gaps: waits.slice(1, -1),
      afterLastReply: waits.at(-1) ?? NaN,
    };
  }

  /** A turn through its command line. */
  run(calls: number): Promise<Timeline> {
    const [program, ...args] = this.agent.command;
    return this.play(calls, async () => {
      const options = { cwd: this.sandbox.project, env: this.env };
      const child = spawn(program, [...args, PROMPT], { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
      const [[code], said, complaint] = await Promise.all([
        once(child, 'exit'),
        text(child.stdout),
        text(child.stderr),
      ]);
      assert.ok(code === 0 && said.includes(LAST_WORDS), `${this.agent.name} failed:\n${said}\n${complaint}`);
    });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all([this.#model.close(), this.sandbox.remove()]);
  }
}
