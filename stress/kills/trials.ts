// For each operation: what is set up before it, and what must be true wherever it was killed.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { storeText } from '../../src/main/store/blobs/stored-text.ts';
import { writeFiles } from '../../src/main/testing/sandbox.ts';
import { prompt, reply, turns, writeThread } from '../../src/main/testing/write-thread.ts';
import { claudeSession, claudeTurns, jsonl } from '../../src/main/transfer/testing/histories.ts';
import type { Lane } from './lane.ts';
import { changed, expectStep, type State } from './observe.ts';
import { REWIND_TRIALS } from './rewind-trials.ts';
import { STORE_TRIALS } from './store-trials.ts';
import type { Trials } from './trial.ts';

const STEPS = 8;
const LONG_AGO = new Date('2020-01-01');

/** One that has had a turn, and so has its title. */
async function someThread(lane: Lane): Promise<string> {
  const { threads } = lane.home;
  const id = lane.random.pick(threads.ids());
  return id && (await threads.read(id, ({ summary }) => summary.turns > 0)) ? id : lane.say(null, 'Hello');
}

/** A thread with a secret in its title, a turn, its draft, a fork and a fork of that. */
async function threadWithSecret(lane: Lane) {
  const secret = lane.word();
  const id = await lane.say(null, `Keep ${secret} to yourself`);
  await lane.home.drafts.saveDraft(id, { text: `Keep ${secret} to yourself`, attachments: [], options: {} });
  let parent = id;
  for (let depth = 0; depth < 2; depth++) {
    const known = lane.home.threads.ids();
    await lane.run('fork', { id: parent });
    parent = lane.home.threads.ids().find((each) => !known.includes(each));
  }
  return { id, secret };
}

/** Without the titles, which forgetting changes in forks. */
const messagesIn = ({ threads }: State) =>
  Object.fromEntries(Object.entries(threads).map(([id, { messages }]) => [id, messages]));

const without = (state: State, ids: string[]) =>
  changed(state, ({ threads }) => ids.forEach((id) => delete threads[id]));
const addedTo = (before: State, state: State) =>
  Object.keys(state.threads).filter((id) => !before.threads[id]);

export const TRIALS: Trials = {
  ...REWIND_TRIALS,
  ...STORE_TRIALS,

  async append(lane) {
    const id = await someThread(lane);
    const texts = Array.from({ length: STEPS }, () =>
      `${lane.word()} é\n`.repeat(lane.random.pick([1, 1, 900])),
    );
    const steps = [await lane.observe()];
    for (const text of texts)
      steps.push(
        changed(steps.at(-1), ({ threads }) => threads[id].messages.push({ role: 'assistant', text })),
      );
    return {
      input: { id, texts },
      judge: (state, heard) => (expectStep(state, steps, heard.acknowledged.length), id),
    };
  },

  async rename(lane) {
    const id = await someThread(lane);
    const titles = Array.from({ length: STEPS }, lane.word);
    const before = await lane.observe();
    const steps = [
      before,
      ...titles.map((title) => changed(before, ({ threads }) => (threads[id].title = title))),
    ];
    return {
      input: { id, titles },
      judge: (state, heard) => (expectStep(state, steps, heard.acknowledged.length), id),
    };
  },

  async stream(lane) {
    const { model, project } = lane.sandbox;
    const id = await someThread(lane);
    const before = await lane.observe();
    const [text, content] = [lane.word(), `${lane.word()}\n`.repeat(2000)];
    const replies = [0, 1].map(() => Array.from({ length: STEPS }, lane.word));
    const slowly = (words: string[]) => words.flatMap((word, at) => [word, { opened: sleep(12 * (at + 1)) }]);
    const edit = {
      call: 'edit',
      input: { path: 'a.txt', old_text: lane.sandbox.read('a.txt'), new_text: content },
    };
    model.otherwise(({ messages }) =>
      messages.at(-1).role === 'tool' ? slowly(replies[1]) : [...slowly(replies[0]), edit],
    );
    const whole = [text, replies[0].join(''), undefined, replies[1].join('')];
    return {
      input: { id, text, project },
      async judge(state, { acknowledged, finished }) {
        const added = state.threads[id].messages.splice(before.threads[id].messages.length);
        expect(added.length).toBeGreaterThanOrEqual(finished ? whole.length : acknowledged.length);
        expect(added.map(({ role }) => role)).toEqual(
          ['user', 'assistant', 'tool', 'assistant'].slice(0, added.length),
        );
        added.forEach((message, at) => {
          const length = at < acknowledged.length ? undefined : message.text.length;
          if (message.role !== 'tool') expect(message.text).toBe(whole[at].slice(0, length));
        });
        const steps = [before, changed(before, ({ files }) => (files['a.txt'] = content))];
        expectStep(state, steps, added[2]?.text.match(/^Changed/) ? 1 : 0);
        model.otherwise(() => ['Done.']);
        return lane.say(id, 'With a checkpoint', project);
      },
    };
  },

  async erase(lane) {
    const { id, secret } = await threadWithSecret(lane);
    await lane.run('rewind', { id, turn: 1, scope: 'chat' });
    await lane.say(id, 'This stays');
    const before = await lane.observe();
    return {
      input: { id },
      async judge(state, { finished }) {
        expect(messagesIn(state)).toEqual(messagesIn(before));
        const offered = await lane.home.threads.read(id, ({ summary }) => summary.has_rewinds);
        expect(offered && finished).toBe(false);
        if (offered) await lane.run('erase', { id });
        await lane.expectForgotten(secret);
        return id;
      },
    };
  },

  async delete(lane) {
    const { id, secret } = await threadWithSecret(lane);
    const before = await lane.observe();
    return {
      input: { id },
      async judge(state, { finished }) {
        expect(messagesIn(state)).toEqual(
          messagesIn(state.threads[id] && !finished ? before : without(before, [id])),
        );
        if (state.threads[id]) await lane.run('delete', { id });
        await lane.expectForgotten(secret);
      },
    };
  },

  async fork(lane) {
    const [id, secret] = [lane.word(), lane.word()];
    writeThread(
      lane.sandbox.home,
      id,
      [prompt(secret), ...turns(60), reply('The last word')],
      {},
      new Date().toISOString(),
    );
    const before = await lane.observe();
    return {
      input: { id },
      async judge(state, { acknowledged }) {
        const forks = addedTo(before, state);
        if (acknowledged.length > 0) expect(forks).toEqual(acknowledged);
        expect(without(state, forks.slice(0, 1))).toEqual(before);
        for (const fork of forks)
          expect(readFileSync(lane.home.threads.files(fork).parent, 'utf8')).toContain('The last word');
        await lane.run('delete', { id });
        await lane.expectForgotten(secret);
        return forks[0];
      },
    };
  },

  async import(lane) {
    const path = join(lane.sandbox.root, lane.word());
    const sessions = [lane.word(), lane.word(), lane.word()];
    for (const name of sessions)
      writeFiles(path, { [`${name}.jsonl`]: jsonl(claudeSession(claudeTurns(10), name)) });
    const before = await lane.observe();
    return {
      input: { path },
      async judge(state, { finished }) {
        const added = addedTo(before, state);
        expect(without(state, added)).toEqual(before);
        for (const id of added) expect(state.threads[id].messages).toHaveLength(20);
        if (finished) expect(added).toHaveLength(sessions.length);
        const counts = {
          imported: sessions.length - added.length,
          unchanged: added.length,
          updated: 0,
          failed: [],
        };
        expect(await lane.run('import', { path })).toMatchObject(counts);
        return added[0];
      },
    };
  },

  async sweep(lane) {
    const { blobs, threads } = lane.home;
    const [old, id] = [lane.word(), await someThread(lane)];
    writeThread(lane.sandbox.home, old, turns(2), {}, LONG_AGO.toISOString());
    await threads.annotate(id, reply('', await storeText(blobs, lane.word().repeat(2000))));
    const unused = await Promise.all(
      Array.from({ length: STEPS }, () => blobs.put(Buffer.from(lane.word()))),
    );
    const before = await lane.observe();
    return {
      input: {},
      async judge(state, { finished }) {
        expectStep(state, [before, without(before, [old])], finished ? 1 : 0);
        expect(await lane.run('sweep', {})).toMatchObject({ problems: [] });
        expect(await lane.observe()).toEqual(without(before, [old]));
        expect(unused.filter(({ hash }) => blobs.read(hash))).toEqual([]);
        return id;
      },
    };
  },
};
