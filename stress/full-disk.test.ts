// A real disk that is full, or nearly. It needs the right to mount a tmpfs; e2e/crash.spec.ts does without.
import { rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { toOutcome } from '../src/shared/errors.ts';
import { Lane } from './kills/lane.ts';
import { TRIALS } from './kills/trials.ts';
import { mountTmpfs, whyCannot } from './support/mounts.ts';
import { OPERATIONS } from './support/operations.ts';
import { printCounts, randomFor, scaled } from './support/scale.ts';

const FREE_PAGES = [0, 1, 2, 4, 8, 16];

const obstacle = scaled(false, true) ? whyCannot(mountTmpfs) : 'Only `npm run stress` mounts disks.';
beforeEach(({ skip }) => skip(obstacle !== undefined, obstacle));

test.for(Object.keys(TRIALS))(
  '%s on a full disk succeeds or says why not, and loses nothing',
  { timeout: 600_000 },
  async (kind) => {
    await using lane = await Lane.open(randomFor(`full ${kind}`), ({ home }) => mountTmpfs(home));
    const { home, model } = lane.sandbox;
    let refused = 0;

    for (const pages of FREE_PAGES) {
      const { input, judge } = await TRIALS[kind](lane);
      await lane.restart();
      const { bavail, bsize } = statfsSync(home);
      writeFileSync(join(home, 'filler'), Buffer.alloc((bavail - pages) * bsize));
      const acknowledged = [];
      const outcome = await toOutcome(() =>
        OPERATIONS[kind](lane.home, { ...input, waits: false }, (value) => acknowledged.push(value)),
      );
      await lane.restart();
      rmSync(join(home, 'filler'));

      const { failure, value } = outcome;
      const complaint =
        (failure ?? value?.error)?.message ?? value?.failed?.[0]?.reason ?? value?.problems?.[0];
      if (complaint) expect(complaint).toMatch(/disk is full|no space left/i);
      refused += Number(Boolean(complaint));
      const goesOn = await judge(await lane.observe(), { acknowledged, finished: !complaint });
      model.otherwise(() => ['Done.']);
      await lane.say(goesOn ?? null, 'Go on');
    }
    await lane.expectSound();
    printCounts(`full disk in ${kind}`, { tries: FREE_PAGES.length, refused });
  },
);
