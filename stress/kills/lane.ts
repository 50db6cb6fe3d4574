// One home and project, on which a child after child is killed.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { examineHome } from '../../src/main/doctor/doctor.ts';
import { openHome, type Home } from '../../src/main/home/open-home.ts';
import { createSandbox, filesHolding, type Sandbox } from '../../src/main/testing/sandbox.ts';
import { OPERATIONS } from '../support/operations.ts';
import type { Random } from '../support/scale.ts';
import { startChild } from '../support/start-child.ts';
import { observe } from './observe.ts';
import { TRIALS } from './trials.ts';

/** Kills are spread over a little more than an operation takes, so that some land just after it. */
const SPREAD = 1.15;

export class Lane implements AsyncDisposable {
  readonly sandbox: Sandbox;
  readonly random: Random;
  home: Home;
  readonly #disk: Disposable | undefined;
  #words = 0;

  constructor(sandbox: Sandbox, random: Random, disk?: Disposable) {
    this.#disk = disk;
    this.sandbox = sandbox;
    this.random = random;
    this.home = openHome({ env: sandbox.env });
  }

  static async open(random: Random, mount?: (sandbox: Sandbox) => Disposable): Promise<Lane> {
    const sandbox = await createSandbox();
    const disk = mount?.(sandbox);
    sandbox.connectModel();
    sandbox.commit({ 'a.txt': 'Committed', 'kept/b.txt': 'Committed' });
    return new Lane(sandbox, random, disk);
  }

  /** A word that is nowhere else. */
  word = () => `word${++this.#words}x`;

  observe = () => observe(this.home, this.sandbox.project);

  run = (operation: string, input: object) => OPERATIONS[operation](this.home, input, () => undefined);

  /** A whole turn, which must succeed, with its checkpoint if it has a project. */
  async say(id: string | null, text: string, project: string | null = null): Promise<string> {
    id ??= await this.home.threads.create({ user_id: 'local', agent: 'assistant' });
    const from = await this.home.threads.read(id, ({ summary }) => summary.last_seq);
    expect(await this.run('stream', { id, text, project })).toMatchObject({ status: 'completed' });
    const checkpoints = this.sandbox
      .events(id)
      .filter(({ seq, type }) => seq > from && type === 'checkpoint');
    expect(checkpoints.map(({ error }) => error)).toEqual(project ? [undefined] : []);
    return id;
  }

  /** Blobs are left to the next sweep. */
  async expectForgotten(word: string): Promise<void> {
    await this.restart();
    expect(filesHolding(this.sandbox.home, word).filter((path) => !/[\\/]blobs[\\/]/.test(path))).toEqual([]);
  }

  async restart(): Promise<void> {
    await this.home.close();
    this.home = openHome({ env: this.sandbox.env });
  }

  /** `usualMs` is how long each kind takes. One that is not yet known is let finish, and so measured. */
  killDuring(kind: string, usualMs: Map<string, number>) {
    return this.#try(kind, {}, async (child) => {
      const share = this.random.next() * SPREAD;
      const [start, usual] = [performance.now(), usualMs.get(kind)];
      await Promise.race([child.finished, ...(usual === undefined ? [] : [sleep(share * usual)])]);
      const took = performance.now() - start;
      if (child.heard.outcome || took > usual) usualMs.set(kind, (took + (usual ?? took)) / 2);
    });
  }

  /** The child kills itself in place of the rename, removal or append that follows this many. */
  killAfterWrites(kind: string, writes: number) {
    return this.#try(kind, { STRESS_WRITES: String(writes) }, (child) =>
      child.finished.catch((error) => expect(error.cause).toBe('SIGKILL')),
    );
  }

  async #try(kind: string, env: object, untilKill: (child) => Promise<unknown>) {
    await using child = startChild(kind, { ...this.sandbox.env, ...env });
    const { input, settle, judge } = await TRIALS[kind](this);
    await this.restart();
    await child.begin(input);
    await untilKill(child);
    await child.kill();
    await settle?.();

    const { acknowledged, outcome } = child.heard;
    if (outcome) expect(outcome).toMatchObject({ ok: true });
    const state = await this.observe();
    const goesOn = await judge(state, { acknowledged, finished: outcome !== undefined });
    this.sandbox.model.otherwise(() => ['Done.']);
    await this.say(goesOn ?? this.random.pick(this.home.threads.ids()) ?? null, 'Go on');
    return { cutShort: !outcome, acknowledged: acknowledged.length + (outcome ? 1 : 0) };
  }

  async expectSound(): Promise<void> {
    for (const id of this.home.threads.ids()) await this.say(id, 'And on');
    expect((await examineHome(this.home, this.home.paths.cache)).problems).toEqual([]);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.home.close().finally(() => this.#disk?.[Symbol.dispose]());
    await this.sandbox.remove();
  }
}
