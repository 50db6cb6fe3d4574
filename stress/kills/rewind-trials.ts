// Kills in the operations that change a project's files.
import { readlinkSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { expect } from 'vitest';
import { shell, write } from '../../src/main/conversation/rewind/testing/work.ts';
import type { Lane } from './lane.ts';
import { changed, expectStep, type State } from './observe.ts';
import type { Trials } from './trial.ts';

const replace = ({ sandbox }: Lane, path: string, new_text: string) => ({
  call: 'edit',
  input: { path, old_text: sandbox.read(path), new_text },
});

/**
 * A thread whose second turn changed, added and removed files, after which a person wrote one.
 * `rewound` is `before` with the person's file.
 */
export async function turnWithFiles(lane: Lane) {
  const { sandbox, word } = lane;
  const id = await lane.say(null, 'Hello');
  const [doomed, folder, theirs] = [word(), word(), word()];
  sandbox.write({ [doomed]: 'Untracked' });
  const before = await lane.observe();
  sandbox.model.reply(
    replace(lane, 'a.txt', word()),
    shell(`rm ${doomed}; echo ${word()} > kept/b.txt; mkdir ${folder}; echo New > ${folder}/new.txt`),
  );
  await lane.say(id, 'Change the files', sandbox.project);
  sandbox.write({ [theirs]: 'By hand' });
  const after = await lane.observe();
  expect(after.files).toMatchObject({ [`${folder}/new.txt`]: 'New\n' });
  return { id, before, after, rewound: changed(before, ({ files }) => (files[theirs] = 'By hand')) };
}

/** It is whole or absent, and can then be undone or done. */
function rewindTrial(lane: Lane, operation: string, id: string, [from, to]: State[]) {
  return {
    input: { id, turn: 2 },
    async judge(state, { finished }) {
      expectStep(state, [from, to], finished ? 1 : 0);
      const isDone = isDeepStrictEqual(state, to);
      await lane.run(isDone ? 'undo' : operation, { id, turn: 2 });
      expect(await lane.observe()).toEqual(isDone ? from : to);
      return id;
    },
  };
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** A command outlives Clew for a moment. It begins by making the link, so it either never begins or can be waited for. */
async function outwaitCommand(link: string): Promise<void> {
  try {
    symlinkSync('taken', link);
  } catch {
    await expect.poll(() => isRunning(Number(readlinkSync(link))), { interval: 5 }).toBe(false);
  }
}

export const REWIND_TRIALS: Trials = {
  async steps(lane) {
    const { sandbox, word } = lane;
    const id = await lane.say(null, 'Hello');
    const [doomed, made, written, link] = [word(), word(), word(), join(sandbox.root, word())];
    sandbox.write({ [doomed]: 'Untracked' });
    const before = await lane.observe();
    const changes = [
      `rm ${doomed}`,
      `mkdir ${made}`,
      `echo New > ${made}/new.txt`,
      `echo ${word()} >> a.txt`,
    ];
    const calls = [
      replace(lane, 'a.txt', `${word()}\n`),
      // The pauses widen the command's share of the kills.
      shell(`ln -s $$ '${link}' || exit; ${changes.join('; sleep 0.03; ')}`),
      write(`${written}/new.txt`, 'New'),
    ];
    sandbox.model.otherwise(({ messages }) => (messages.at(-1).role === 'tool' ? ['Changed.'] : calls));
    return {
      input: { id, text: 'Change the files', project: sandbox.project },
      settle: () => outwaitCommand(link),
      async judge(state, { finished }) {
        // On a full disk a call may be refused, or run with no snapshot. The log must then say so.
        const events = sandbox.events(id);
        const refusals = events.filter(({ role, status }) => role === 'tool' && status === 'error');
        const [noCheckpoint, noSnapshot] = ['checkpoint', 'snapshot_failure'].map((type) =>
          events.find((event) => event.type === type && event.error),
        );
        for (const event of [...refusals, noCheckpoint, noSnapshot].filter(Boolean))
          expect(event.error ?? event.text).toContain('disk is full');

        if (finished && refusals.length === 0)
          expect(state.files).toMatchObject({ [`${made}/new.txt`]: 'New\n', [`${written}/new.txt`]: 'New' });
        if (noCheckpoint || isDeepStrictEqual(state.files, before.files)) return id;
        await lane.run(noSnapshot ? 'exact' : 'rewind', { id, turn: 2 });
        expect(await lane.observe()).toEqual(before);
        await lane.run('undo', { id });
        expect(await lane.observe()).toEqual(state);
        return id;
      },
    };
  },

  async rewind(lane) {
    const { id, after, rewound } = await turnWithFiles(lane);
    return rewindTrial(lane, 'rewind', id, [after, rewound]);
  },

  async exact(lane) {
    const { id, before } = await turnWithFiles(lane);
    lane.sandbox.write({ 'a.txt': lane.word(), [`${lane.word()}/new.txt`]: 'By hand' });
    return rewindTrial(lane, 'exact', id, [await lane.observe(), before]);
  },

  async undo(lane) {
    const { id, after, rewound } = await turnWithFiles(lane);
    await lane.run('rewind', { id, turn: 2 });
    return rewindTrial(lane, 'undo', id, [rewound, after]);
  },
};
