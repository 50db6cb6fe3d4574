import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { applyPatch } from 'diff';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { Sandbox, STARTER } from './testing/sandbox.ts';

const pathsOf = (files) => files.map(({ path }) => path);

afterEach(() => vi.unstubAllEnvs());

describe('a turn', () => {
  test('reports the files it changed', async () => {
    await using box = await Sandbox.with();
    const turn = await box.turn(
      `put one.txt 'a\\nb'; mv two.txt ü.txt; put blob '\\0'; chmod 600 app/main.js`,
    );
    expect(turn.files).toEqual([
      { path: 'app/main.js', change: 'modified', added: 0, deleted: 0, binary: false },
      { path: 'blob', change: 'added', added: 0, deleted: 0, binary: true },
      { path: 'one.txt', change: 'modified', added: 2, deleted: 1, binary: false },
      { path: 'two.txt', change: 'deleted', added: 0, deleted: 1, binary: false },
      { path: 'ü.txt', change: 'added', added: 1, deleted: 0, binary: false },
    ]);
  });

  test('is refused a checkpoint without git', async () => {
    await using box = await Sandbox.with();
    vi.stubEnv('PATH', box.folder);
    await expect(box.start()).rejects.toThrow('need git');
    vi.unstubAllEnvs();
  });

  test('takes no notice of inherited git variables, or of an odd thread id', async () => {
    await using box = await Sandbox.with();
    vi.stubEnv('GIT_OBJECT_DIRECTORY', join(box.folder, 'absent'));
    const thread = `copy (2) ~^[..@{ ${'é'.repeat(180)}.lock`;
    const { seq } = await box.turn('put one.txt new', thread);
    expect(await box.kept(thread)).toEqual([seq]);
  });

  test('skips a huge untracked file, says so, and never removes it', async () => {
    await using box = await Sandbox.with();
    const grow = 'put big.bin $RANDOM; dd if=/dev/null of=big.bin bs=1048576 seek=200 2> /dev/null';
    const first = await box.turn(grow);
    const second = await box.turn(grow);
    expect(second.skipped).toEqual([{ path: 'big.bin', reason: expect.stringContaining('50 MB') }]);
    expect(await box.restore(first)).toMatchObject({ removed: [], not_restored: second.skipped });
    expect(await box.sh('wc -c < big.bin')).toContain('209715200');
    expect(parseInt(await box.sh('du -sk .', box.root))).toBeLessThan(600);
  });
});

describe('a preview', () => {
  test('keeps the changes of the user and of other threads, and Exact names them', async () => {
    await using box = await Sandbox.with();
    const first = await box.turn('put one.txt first; put ours');
    await box.turn('put two.txt theirs; repo lib; put lib/theirs', 'other');
    await box.turn('put one.txt second');
    await box.sh('rm -r app');

    const theirs = ['app/main.js', 'lib/theirs', 'two.txt'];
    const { changes } = await box.preview(first, { exact: true });
    expect(pathsOf(changes.filter(({ by }) => by === 'others'))).toEqual(theirs);
    expect(pathsOf((await box.preview(first)).kept)).toEqual(theirs);
    expect(await box.restore(first)).toMatchObject({ restored: ['one.txt'], removed: ['ours'] });
    expect(await box.sh('cat *.txt; ls . && ls -A lib')).toBe(
      'one.txt\ntheirs\nlib\none.txt\ntwo.txt\n.git\ntheirs\n',
    );
  });

  test("counts the thread's own rewinds as its own, but not what an undo gave back", async () => {
    await using box = await Sandbox.with();
    const first = await box.turn('put one.txt first');
    const second = await box.turn('put one.txt second');
    await box.sh('put two.txt mine');
    const edited = box.picture();
    const rewind = await box.restore(second, { exact: true });
    expect((await box.preview(first)).changes).toMatchObject([{ path: 'one.txt', by: 'command' }]);

    await box.restart();
    await box.restore(rewind);
    expect(box.picture()).toEqual(edited);
    expect(pathsOf((await box.preview(first)).kept)).toEqual(['two.txt']);
  });

  test('warns that HEAD has moved, and leaves the repository alone', async () => {
    await using box = await Sandbox.with();
    const turn = await box.turn(
      'put one.txt new; save; put two.txt new; git stash -q; put two.txt staged; git add -A',
    );
    const state = () => box.sh('git rev-parse HEAD; git ls-files -s; git stash list');
    const committed = await state();
    expect((await box.preview(turn)).warnings.join()).toMatch(/HEAD has moved/);
    expect((await box.restore(turn)).warnings).toEqual([expect.stringContaining('HEAD has moved')]);
    expect(await state()).toBe(committed);
  });

  test('summaries count only what a rewind would take back', async () => {
    await using box = await Sandbox.with(`${STARTER}; put .gitignore .env; put .env`);
    const turns = [
      await box.turn("put .gitignore ''"),
      await box.turn("put one.txt 'a\\nb\\nc'"),
      await box.turn(''),
    ];
    expect(await box.engine.summaries({ ...turns[0], seqs: turns.map(({ seq }) => seq) })).toEqual([
      { files: 2, added: 4, deleted: 2 },
      { files: 1, added: 3, deleted: 1 },
      { files: 0, added: 0, deleted: 0 },
    ]);
  });

  test('diffs apply, and a long one is cut', async () => {
    await using box = await Sandbox.with();
    const turn = await box.turn(
      `put one.txt 'één\\none.txt'; seq 300000 > long; put blob '\\0'; chmod 755 two.txt`,
    );
    const diff = (path: string) => box.engine.diffOfAttempt({ ...turn, path });
    await box.sh('put one.txt now');
    expect(applyPatch('one.txt\n', await diff('one.txt'))).toBe('één\none.txt\n');
    const [{ versions }] = (await box.preview(turn)).kept;
    expect(applyPatch('one.txt\n', await box.engine.diff(versions))).toBe('now\n');
    expect(await diff('blob')).toBe('Binary files /dev/null and b/blob differ\n');
    expect(await diff('two.txt')).toContain('old mode 100644\nnew mode 100755\n');
    expect(await diff('app/main.js')).toBe('');
    const long = await diff('long');
    expect(long.length).toBeLessThan(600_000);
    expect(long).toMatch(/\n\+\d+\n\\ The rest of this diff is too long to show\n$/);
  });
});

describe('a restore', () => {
  test('has an undo point of its own each time', async () => {
    await using box = await Sandbox.with();
    const turn = await box.turn('');
    expect((await box.restore(turn)).undo_point).not.toBe((await box.restore(turn)).undo_point);
  });

  test('brings back from the attic, through undo, redo and undo', async () => {
    await using box = await Sandbox.with(`${STARTER}; put .gitignore .env`);
    const original = box.picture();
    const turn = await box.turn('rm one.txt; put one.txt/.env; repo lib; cd lib; put work; save');
    const worked = box.picture();
    let report = await box.restore(turn);
    expect(report.warnings.join()).toMatch(/one\.txt\/\.env is set aside.*lib\/\.git is set aside/);
    for (const expected of [worked, original, worked]) {
      report = await box.restore(report);
      expect(box.picture()).toEqual(expected);
    }
    expect(await box.sh('git -C lib show HEAD:work')).toBe('work\n');
  });

  test('does not replace a kept file by a folder', async () => {
    await using box = await Sandbox.with();
    const turn = await box.turn('rm -r app; put app mine');
    const report = await box.restore(turn, { keep: ['app'], exact: true });
    expect(report.not_restored.map(({ path }) => path)).toEqual(['app/main.js']);
    expect(box.read('app')).toBe('mine\n');
  });

  test("leaves Clew's own folders alone inside the worktree", async () => {
    await using box = await Sandbox.with(`${STARTER}; put logs/a old; save`);
    box.root = join(box.worktree, 'var/home/checkpoints');
    box.excluded = [join(box.worktree, 'var/home'), join(box.worktree, 'logs')];
    await box.restart();
    const turn = await box.turn('put logs/a NEWER; put var/home/settings.json; put one.txt new');
    expect(await box.restore(turn)).toMatchObject({ restored: ['one.txt'], removed: [] });
    expect(await box.sh('cat logs/a var/home/settings.json')).toBe('NEWER\nvar/home/settings.json\n');
    expect(await box.storeHolds('NEWER')).toBe(false);
  });

  test('follows a project that has been moved', async () => {
    await using box = await Sandbox.with();
    const original = box.picture();
    const turn = await box.turn('put one.txt new');
    await box.restart();
    renameSync(box.worktree, (box.worktree = join(box.folder, 'moved')));
    expect(await box.kept()).toEqual([turn.seq]);
    await box.restore(turn);
    expect(box.picture()).toEqual(original);
  });
});
