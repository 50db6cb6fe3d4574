// The project, or Clew's home, is on a loop device. Its image is copied in the instant that the log gains an event,
// and the copy then takes its place.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, test } from 'vitest';
import { rewindThread } from '../src/main/conversation/rewind/rewind.ts';
import { read, shell, write } from '../src/main/conversation/rewind/testing/work.ts';
import { move } from '../src/main/workspace/checkpoints/restore/move.ts';
import { Lane } from './kills/lane.ts';
import { turnWithFiles } from './kills/rewind-trials.ts';
import { mountImage, whyCannot } from './support/mounts.ts';
import { randomFor, scaled } from './support/scale.ts';

const obstacle = scaled(false, true) ? whyCannot(mountImage) : 'Only `npm run stress` mounts disks.';
beforeEach(({ skip }) => skip(obstacle !== undefined, obstacle));

const ofType = (type: string) => (event) => event.type === type;
const resultOf = (name: string) => (event) => event.role === 'tool' && event.name === name;

async function openWithDisk(folder: 'project' | 'home') {
  let disk: ReturnType<typeof mountImage>;
  const lane = await Lane.open(randomFor('power'), (sandbox) => (disk = mountImage(sandbox[folder])));
  disk.sync();

  /** Does the work, and comes back up on what the disk held at the first such event. Resolves to that event. */
  async function cutAt(isMoment: (event) => boolean, work: () => Promise<unknown>) {
    await lane.restart();
    // The user's own files have long been saved. Clew's home gets no such help.
    if (folder === 'project') disk.sync();
    let moment;
    lane.home.threads.on('changed', (_id, event) => {
      if (moment || !event || !isMoment(event)) return;
      disk.cutPower();
      moment = event;
    });
    await work();
    await lane.restart();
    disk.reboot();
    return moment;
  }
  return Object.assign(lane, { disk, cutAt });
}

describe("a power cut on the project's disk", () => {
  test('keeps a rewind', async () => {
    await using lane = await openWithDisk('project');
    const { id, rewound } = await turnWithFiles(lane);
    await lane.cutAt(ofType('rewind'), () => lane.run('rewind', { id, turn: 2 }));
    expect(await lane.observe()).toEqual(rewound);
  });

  test('keeps an undo', async () => {
    await using lane = await openWithDisk('project');
    const { id, after } = await turnWithFiles(lane);
    await lane.run('rewind', { id, turn: 2 });
    await lane.cutAt(ofType('rewind'), () => lane.run('undo', { id }));
    expect(await lane.observe()).toEqual(after);
  });

  test('keeps a write into new folders', async () => {
    await using lane = await openWithDisk('project');
    lane.sandbox.model.reply(write('new/deeper/c.txt', 'Written'));
    await lane.cutAt(resultOf('write'), () => lane.say(null, 'Write', lane.sandbox.project));
    expect(lane.sandbox.read('new/deeper/c.txt')).toBe('Written');
  });

  test("keeps a command's changes once the turn lists them", async () => {
    await using lane = await openWithDisk('project');
    lane.sandbox.model.reply(shell('echo More >> a.txt; rm kept/b.txt; mkdir new; echo New > new/c.txt'));
    const end = await lane.cutAt(ofType('turn_end'), () => lane.say(null, 'Run', lane.sandbox.project));
    expect(end.changes.file_count).toBe(3);
    expect((await lane.observe()).files).toEqual({ 'a.txt': 'CommittedMore\n', 'new/c.txt': 'New\n' });
  });
});

describe("a power cut on the home's disk", () => {
  /** A first turn in the project, so the store itself is new. Its files end as the whole turn left them. */
  async function cutTurnAt(lane, isMoment) {
    const { model, project } = lane.sandbox;
    lane.sandbox.write({ 'untracked.txt': 'The only copy' });
    const { files } = await lane.observe();
    model.reply(read('a.txt'));
    model.reply(write('a.txt', 'Written'), shell('rm untracked.txt; echo Run > a.txt'));
    const moment = await lane.cutAt(isMoment, () => lane.say(null, 'Change the files', project));
    return { id: lane.home.threads.ids()[0], moment, files };
  }

  test('keeps a checkpoint', async () => {
    await using lane = await openWithDisk('home');
    const { id, files } = await cutTurnAt(lane, ofType('checkpoint'));
    await lane.run('exact', { id, turn: 1 });
    expect((await lane.observe()).files).toEqual(files);
    await lane.expectSound();
  });

  test.for([
    ['write', 'Committed'],
    ['shell', 'Written'],
  ])('keeps the point before a step of %s', async ([tool, content]) => {
    await using lane = await openWithDisk('home');
    const { id, moment, files } = await cutTurnAt(lane, resultOf(tool));
    await rewindThread(lane.home, id, { turn: 1, step: moment.seq, exact: true });
    expect((await lane.observe()).files).toEqual({ ...files, 'a.txt': content });
    await lane.expectSound();
  });

  test('keeps whose the changes of a turn were', async () => {
    await using lane = await openWithDisk('home');
    const { id, files } = await cutTurnAt(lane, ofType('turn_end'));
    lane.sandbox.write({ 'mine.txt': 'By hand' });
    await lane.run('rewind', { id, turn: 1 });
    expect((await lane.observe()).files).toEqual({ ...files, 'mine.txt': 'By hand' });
    await lane.expectSound();
  });

  test('keeps a rewind, and its undo point', async () => {
    await using lane = await openWithDisk('home');
    const { id, before, after } = await turnWithFiles(lane);
    await lane.cutAt(ofType('rewind'), () => lane.run('exact', { id, turn: 2 }));
    expect(await lane.observe()).toEqual(before);
    await lane.run('undo', { id });
    expect(await lane.observe()).toEqual(after);
    await lane.expectSound();
  });
});

test('what is moved to another disk is there for good before the original goes', async () => {
  await using lane = await openWithDisk('home');
  const { project, home } = lane.sandbox;
  expect(move({ root: project, path: 'kept' }, { root: home, path: 'kept' }, 'moving.tmp')).toBe(true);
  lane.disk.cutPower();
  lane.disk.reboot();
  expect(readFileSync(join(home, 'kept/b.txt'), 'utf8')).toBe('Committed');
});
