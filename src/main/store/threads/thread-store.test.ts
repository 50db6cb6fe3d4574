import {
  appendFileSync,
  copyFileSync,
  existsSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, vi } from 'vitest';
import { expect, test } from '../../testing/home.ts';
import { writeFiles } from '../../testing/sandbox.ts';
import { logText, prompt, reply, turns, writeThread } from '../../testing/write-thread.ts';
import { Offsets } from './offsets.ts';
import { ThreadLog } from './thread-log.ts';

const texts = (entries) => entries.map((entry) => entry.text ?? entry.type);
const all = (world, id = 't') => world.core.threads.read(id, (thread) => texts(thread.after(0).toArray()));
const append = async (world, event, id = 't') => {
  await using writer = await world.core.threads.write(id);
  return await writer.append(event);
};
/** Reads once, so that the sidecars are on disk. */
async function indexed(world, events) {
  writeThread(world.home, 't', events);
  await all(world);
  await world.core.threads.idle();
  return world.core.threads.files('t');
}

describe('sidecars', () => {
  const damages = {
    'a missing .meta.json': (files) => rmSync(files.meta),
    'a .meta.json of just {': (files) => writeFileSync(files.meta, '{'),
    'a missing .ofs': (files) => rmSync(files.offsets),
    'a short .ofs': (files) => truncateSync(files.offsets, 100),
    'garbage in the middle of .ofs': (files) =>
      writeFileSync(files.offsets, readFileSync(files.offsets).fill(7, 300, 9000)),
  };
  for (const [name, damage] of Object.entries(damages)) {
    test(`are rebuilt after ${name}`, async ({ world }) => {
      const files = await indexed(world, turns(300));
      const good = [readFileSync(files.meta), readFileSync(files.offsets)];
      damage(files);
      expect(await all(world)).toEqual(texts(turns(300)));
      await world.core.threads.idle();
      expect([readFileSync(files.meta), readFileSync(files.offsets)]).toEqual(good);
    });
  }

  test('follow a log that was edited by hand', async ({ world }) => {
    const files = await indexed(world, turns(3));
    writeFileSync(
      files.log,
      readFileSync(files.log, 'utf8').replace('Question 1', 'A longer first question'),
    );
    expect((await world.core.threads.read('t', ({ thread }) => thread)).title).toBe(
      'A longer first question',
    );
    expect(await all(world)).toHaveLength(6);
  });

  test('are not added to once another process has rebuilt them', async ({ world }) => {
    await indexed(world, turns(3));
    {
      await using writer = await world.core.threads.write('t');
      await writer.append(prompt('More'));
      rmSync(world.core.threads.files('t').meta);
      const other = world.reopen().threads;
      await other.read('t', () => undefined);
      await other.idle();
    }
    await world.core.threads.idle();
    expect(await world.core.threads.reindex('t')).toMatchObject({ rebuilt: false });
  });

  test('are not left half from each of two that save at once', async ({ world }) => {
    writeThread(world.home, 't', turns(3));
    const files = world.core.threads.files('t');
    const earlier = await ThreadLog.open(files);
    appendFileSync(files.log, '{"seq":99,"at":"2026-06-01T12:00:00.000Z","type":"pin","pinned":true}\n');
    const later = await ThreadLog.open(files);
    for (const log of [earlier, later]) log.close();
    const save = Offsets.prototype.save;
    using overtaken = vi.spyOn(Offsets.prototype, 'save').mockImplementationOnce(async function () {
      const saved = await save.call(this);
      await later.saveSidecars();
      return saved;
    });
    await earlier.saveSidecars();
    expect(overtaken).toHaveBeenCalledTimes(2);
    expect(await world.core.threads.reindex('t')).toMatchObject({ rebuilt: false });
  });

  test('are not needed for the title, owner or pin', async ({ world }) => {
    const id = await world.core.threads.create({ user_id: 'api-user', agent: 'assistant' }, [
      prompt('Hello'),
    ]);
    await world.core.threads.annotate(id, { type: 'title', title: 'x'.repeat(119) + '🧶🧶' });
    await world.core.threads.annotate(id, { type: 'pin', pinned: true });
    copyFileSync(world.logPath(id), world.logPath('my copy'));
    expect(await world.core.threads.read('my copy', ({ thread }) => thread)).toMatchObject({
      id: 'my copy',
      title: 'x'.repeat(119) + '🧶',
      user_id: 'api-user',
      pinned: true,
    });
  });
});

describe('a damaged log', () => {
  test('cut at any byte of its last lines keeps the earlier ones and takes a new one', async ({ world }) => {
    const whole = Buffer.from(logText([prompt('First'), reply('Sécond 🧶'), prompt('Third')]));
    const secondStart = whole.indexOf('{"seq":2');
    const thirdStart = whole.indexOf('{"seq":3');
    for (
      let size = secondStart;
      size < whole.length;
      size += size > thirdStart + 3 && size < whole.length - 10 ? 7 : 1
    ) {
      writeFiles(world.home, { 'threads/t.jsonl': whole.subarray(0, size) });
      await append(world, prompt('New'));
      const kept = [
        'First',
        ...(size >= thirdStart - 1 ? ['Sécond 🧶'] : []),
        ...(size === whole.length - 1 ? ['Third'] : []),
      ];
      expect(await all(world)).toEqual([...kept, 'New']);
      expect(texts(world.events('t'))).toEqual([...kept, 'New']);
    }
  });

  test('keeps a torn tail beside it', async ({ world }) => {
    const files = await indexed(world, turns(1));
    appendFileSync(files.log, '{"seq":3,"text":"half a thou');
    await append(world, prompt('New'));
    expect(readFileSync(files.torn, 'utf8')).toBe('{"seq":3,"text":"half a thou\n');
  });

  test('loses only its bad lines, shows them as notices, and never reuses their numbers', async ({
    world,
  }) => {
    const lines = logText(turns(3)).split('\n');
    lines[2] = lines[2].slice(0, 30);
    lines[6] = '{"seq":6,"type":"message"}';
    writeFiles(world.home, { 'threads/t.jsonl': lines.join('\n') });
    expect((await append(world, prompt('New'))).seq).toBe(7);
    expect(await all(world)).toEqual([
      'Question 1',
      'damaged',
      'Question 2',
      'Answer 2',
      'Question 3',
      'damaged',
      'New',
    ]);
    expect(readFileSync(world.logPath('t'), 'utf8')).toContain(lines.join('\n'));
  });

  test('with a number so large that none could follow loses only that line', async ({ world }) => {
    const text = logText(turns(2)).replace('"seq":2', `"seq":${Number.MAX_SAFE_INTEGER}`);
    writeFiles(world.home, { 'threads/t.jsonl': text });
    await append(world, prompt('New'));
    expect(await all(world)).toEqual(['Question 1', 'damaged', 'Question 2', 'Answer 2', 'New']);
  });

  test('with a bad header still opens and goes on', async ({ world }) => {
    writeFiles(world.home, { 'threads/t.jsonl': logText(turns(1)).slice(5) });
    await append(world, prompt('New'));
    expect(await all(world)).toEqual(['damaged', 'Question 1', 'Answer 1', 'New']);
  });

  test('is not one saved with a BOM, CRLF, blank lines or U+2028', async ({ world }) => {
    const text = logText([prompt('a\u2028b'), reply('c')], { user_id: 'someone' });
    writeFiles(world.home, { 'threads/t.jsonl': `\ufeff${text.replaceAll('\n', '\r\n')}\r\n` });
    await append(world, prompt('New'));
    expect(await all(world)).toEqual(['a\u2028b', 'c', 'New']);
    expect((await world.core.threads.read('t', ({ thread }) => thread)).user_id).toBe('someone');
  });
});

describe('writing', () => {
  for (const [name, content, reason] of [
    ['a newer format', logText(turns(1), { version: 3 }), /newer Clew \(format 3\)/],
    ["another program's file", '{"role":"user"}\n', /not a Clew thread/],
  ]) {
    test(`leaves ${name} untouched, and says why`, async ({ world }) => {
      writeFiles(world.home, { 'threads/t.jsonl': content });
      await expect(append(world, prompt('New'))).rejects.toThrow(reason);
      expect(readFileSync(world.logPath('t'), 'utf8')).toBe(content);
      expect((await world.core.picker.listReconciled({})).items[0].read_only).toMatch(reason);
    });
  }

  test('has one writer at a time', async ({ world }) => {
    await indexed(world, turns(1));
    const other = world.reopen();
    {
      await using first = await world.core.threads.write('t');
      await expect(other.threads.write('t')).rejects.toMatchObject({ code: 'busy' });
      await expect(world.core.threads.write('t')).rejects.toMatchObject({ code: 'busy' });
      await Promise.all([
        first.append(prompt('A')),
        world.core.threads.annotate('t', { type: 'pin', pinned: true }),
      ]);
    }
    await other.threads.annotate('t', { type: 'title', title: 'B' });
    expect(world.events('t').map(({ seq }) => seq)).toEqual([1, 2, 3, 4, 5]);
  });

  test('does not bring back a log that was removed', async ({ world }) => {
    const files = await indexed(world, turns(1));
    await using writer = await world.core.threads.write('t');
    rmSync(files.log);
    await expect(writer.append(prompt('Late'))).rejects.toMatchObject({ code: 'not_found' });
    expect(existsSync(files.log)).toBe(false);
  });

  test('takes no path for an id', async ({ world }) => {
    writeFiles(world.home, { 'outside.jsonl': logText(turns(1)) });
    await expect(all(world, '../outside')).rejects.toMatchObject({ code: 'not_found' });
  });

  test.skipIf(process.platform === 'win32')('makes files and folders private', async ({ world }) => {
    const { id } = await world.say('Hello');
    await world.core.picker.list({});
    const mode = (path) => statSync(join(world.home, path)).mode & 0o777;
    expect(['threads', 'cache'].map(mode)).toEqual([0o700, 0o700]);
    // The sidecars are saved some time after the turn has ended.
    const files = [
      `threads/${id}.jsonl`,
      `threads/${id}.ofs`,
      `threads/${id}.meta.json`,
      'cache/picker.sqlite',
    ];
    await expect.poll(() => files.map(mode)).toEqual(Array(4).fill(0o600));
  });
});
