import { mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readRunning } from './ownership/running.ts';
import { openEngine, run, Sandbox, STARTER } from './testing/sandbox.ts';

const CHILD = join(import.meta.dirname, 'testing', 'child.ts');
const jobFor = ({ root, worktree }: Sandbox, job: object) =>
  JSON.stringify({ root, worktree, thread: 'thread', ...job });
const inChild = (box: Sandbox, job: object) => run(process.execPath, [CHILD, jobFor(box, job)]);
const wasKilled = (child: Promise<unknown>) =>
  child.then(
    () => false,
    (error) => (error.signal === 'SIGKILL' ? true : Promise.reject(error)),
  );

test('a failed write puts the files back and names the path', async () => {
  await using box = await Sandbox.with(`repo; put a; head -c 3000000 /dev/zero > b; put c; save`);
  const turn = await box.turn('put a new; put b new; put c new; put d/e');
  const worked = box.picture();

  const limited = ['-c', 'ulimit -f 1024; exec "$@"', '-', process.execPath, CHILD];
  await expect(run('bash', [...limited, jobFor(box, { point: turn.point })])).rejects.toThrow(
    'The rewind failed. Not saved: the file has reached its size limit (b). The files are as they were.',
  );
  expect(box.picture()).toEqual(worked);
  expect(await box.engine.pendingRestores()).toEqual([]);
});

test('a restore killed at any step is rolled back', async () => {
  await using box = await Sandbox.with(`${STARTER}; chmod 555 app`);
  const original = box.picture();
  const turn = await box.turn('put app/main.js new; rm one.txt; repo one.txt; put one.txt/in; rm two.txt');
  const worked = box.picture();

  let dieAtChange = 1;
  for (; await wasKilled(inChild(box, { point: turn.point, dieAtChange })); dieAtChange++) {
    expect(await box.engine.pendingRestores()).toEqual([
      { root: box.worktree, thread: 'thread', undo_point: expect.any(String) },
    ]);
    await box.engine.rollBack(box.worktree);
    expect(box.picture()).toEqual(worked);
  }
  expect(dieAtChange).toBeGreaterThan(7);
  await box.engine.commitRestore(box.worktree);
  expect(box.picture()).toEqual(original);
  expect(await box.engine.pendingRestores(box.worktree)).toEqual([]);
});

test('a command whose end was recorded just before a crash counts once', async () => {
  await using box = await Sandbox.with();
  const original = box.picture();
  const turn = await box.start();
  const running = box.store.path('running');
  await box.step(turn, () => box.sh('printf new > one.txt'));
  await box.step(turn, () => box.sh(`echo more >> one.txt; put new.txt; cp -a '${running}' ../running`));
  await box.sh(`cp -a ../running/. '${running}'`);
  await box.restart();

  expect((await box.engine.changesOfAttempt(turn)).files).toHaveLength(2);
  await box.restore(turn);
  expect(box.picture()).toEqual(original);
});

test('a command is still ended after a crash that tore the last line of its marker', async () => {
  await using box = await Sandbox.with();
  const original = box.picture();
  const turn = await box.start();
  const running = box.store.path('running');
  await box.step(turn, () => box.sh(`put new.txt; cp -a '${running}' ../running`));
  await box.sh(`cp -a ../running/. '${running}'; printf '{"thread":' >> '${running}'/*.jsonl`);
  await box.restart();

  await box.restore(turn);
  expect(box.picture()).toEqual(original);
  expect(readdirSync(running)).toEqual([]);
});

test("a command that dies with its process is ended, while the thread's program runs on in another", async () => {
  await using box = await Sandbox.with();
  const step = (fields) => ({ began: Date.now(), command: false, external: false, paths: [], ...fields });
  const program = step({ id: 'program', external: true, idle: true, background: true });
  await box.engine.beginStep({ ...(await box.start()), step: program });
  const turn = await box.start();
  const other = openEngine(box.root, box.folder);
  await other.beginStep({ ...turn, step: step({ id: 'command', command: true }) });
  await box.sh('put made.txt');
  expect(await box.engine.threadsChanging(box.worktree)).toEqual(['thread']);
  await other.close();

  expect(await box.engine.threadsChanging(box.worktree)).toEqual([]);
  expect((await box.restore(turn)).removed).toEqual(['made.txt']);
  expect(readRunning(box.store)).toMatchObject([{ steps: [{ id: 'program' }] }]);
});

test('a folder gives way to a link that leads to itself', async () => {
  await using box = await Sandbox.with(`${STARTER}; ln -s loop loop`);
  const original = box.picture();
  await box.restore(await box.turn('rm loop; put loop/deeper/file'));
  expect(box.picture()).toEqual(original);
});

test('a rollback leaves what the user has done since the crash', async () => {
  await using box = await Sandbox.with();
  const turn = await box.turn(
    'put one.txt agent; put two.txt agent; put app/main.js agent; put new.txt agent',
  );
  await box.begin(turn);
  await expect(box.begin(turn)).rejects.toMatchObject({ code: 'busy' });
  await expect(box.forget()).rejects.toMatchObject({ code: 'busy' });
  await box.restart();
  await box.sh('put one.txt mine; put new.txt mine; rm two.txt');

  await box.engine.rollBack(box.worktree);
  expect(await box.sh('cat *.txt app/*')).toBe('mine\nmine\nagent\n');
});

test('nothing is written if the store has lost content', async () => {
  await using box = await Sandbox.with();
  const blob = (await box.sh('git hash-object two.txt')).trim();
  const turn = await box.turn('put one.txt new; put two.txt new');
  const worked = box.picture();
  rmSync(box.store.path('objects', blob.slice(0, 2), blob.slice(2)));

  await expect(box.begin(turn)).rejects.toThrow('lost the content of two.txt');
  expect(box.picture()).toEqual(worked);
});

test.each(['echo junk > index', 'touch index.lock', 'rm index', 'echo { > scan.json'])(
  'a scan recovers from `%s` in the store',
  async (damage) => {
    await using box = await Sandbox.with();
    const original = box.picture();
    const turn = await box.turn('put one.txt new');
    await box.sh(damage, box.store.folder);
    await box.sh('put two.txt new');
    await box.restore(turn, { exact: true });
    expect(box.picture()).toEqual(original);
  },
);

test('two processes take checkpoints at once', async () => {
  await using box = await Sandbox.with();
  const threads = ['left', 'right'];
  await Promise.all(threads.map((thread) => inChild(box, { thread, turns: 5 })));

  for (const thread of threads) {
    expect(await box.kept(thread)).toEqual([1, 2, 3, 4, 5]);
    await box.restore({ thread, point: { seq: 4 } });
    expect(box.read(`${thread}.txt`)).toBe('turn 3\n');
  }
  await box.store.gitWithIndex(['fsck', '--strict']);
});

const otherDevice = statSync('/dev/shm', { throwIfNoEntry: false })?.dev;
test.runIf(otherDevice !== undefined && otherDevice !== statSync(tmpdir()).dev)(
  'a store on another file system sets a repository aside and brings it back, also after a crash',
  async () => {
    const root = mkdtempSync('/dev/shm/clew-');
    onTestFinished(() => rmSync(root, { recursive: true }));
    await using box = await Sandbox.with(`${STARTER}; git gc -q`);
    box.root = root;
    await box.restart();
    const original = box.picture();
    const turn = await box.turn('repo vendor; cd vendor; put lib.c; save');
    const history = () => box.sh('cd vendor/.git; find . -type f -exec cksum {} + | sort');
    const made = await history();

    expect(await wasKilled(inChild(box, { point: turn.point, dieAtChange: 25 }))).toBe(true);
    await box.engine.rollBack(box.worktree);
    expect(await history()).toBe(made);

    const report = await box.restore(turn);
    expect(box.picture()).toEqual(original);
    await box.restore(report);
    expect(await history()).toBe(made);
  },
);
