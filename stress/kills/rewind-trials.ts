// Kills in the operations that change a project's files.
import { isDeepStrictEqual } from 'node:util';
import { expect } from 'vitest';
import { shell, write } from '../../src/main/conversation/rewind/testing/work.ts';
import type { Lane } from './lane.ts';
import { changed, expectStep, type State } from './observe.ts';
import type { Trials } from './trial.ts';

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
    write('a.txt', word()),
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

export const REWIND_TRIALS: Trials = {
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
