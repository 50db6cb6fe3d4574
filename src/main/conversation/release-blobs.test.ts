import { appendFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';
import { sweep } from '../retention/sweep.ts';
import { Staging } from '../transfer/import/staging.ts';
import { CAN_COUNT_READS, countReads } from '../testing/count-reads.ts';
import { expect, gate, test } from '../testing/home.ts';
import { filesHolding } from '../testing/sandbox.ts';
import { prompt, turns, writeThread } from '../testing/write-thread.ts';
import { deleteThread } from './delete-thread.ts';
import { forkThread } from './fork/fork.ts';
import { eraseRewound } from './rewind/erase.ts';
import { rewindThread } from './rewind/rewind.ts';

const attach = (home, text) => home.media.attachBytes({ name: 'a.txt', bytes: Buffer.from(text) });
const remove = ({ core }, id, withForks = false) => deleteThread(core, core.turns, id, { withForks });
const kept = (world, { hash }) => existsSync(world.core.blobs.path(hash));
/** A thread that holds the text as a file, and nothing else holds it. */
async function threadWith(world, id, text) {
  const file = {
    kind: 'file',
    name: 'a',
    media_type: 'text/plain',
    ...(await world.core.blobs.put(Buffer.from(text))),
  };
  writeThread(world.home, id, [prompt('Look', { attachments: [file] })]);
  return file;
}

test('Delete takes its attachments, its output and its draft’s files at once', async ({ world }) => {
  const { core } = world;
  const { id } = await world.say('Look', { project: null, attachments: [await attach(core, 'walrus sent')] });
  await world.say('yes walrus | head -9000', { thread: id, agent: 'shell', project: null });
  await core.drafts.saveDraft(id, {
    text: '',
    attachments: [await attach(core, 'walrus draft')],
    options: {},
  });
  expect(readdirSync(core.blobs.folder)).toHaveLength(3);
  await remove(world, id);
  expect([readdirSync(core.blobs.folder), filesHolding(world.home, 'walrus')]).toEqual([[], []]);
});

test('Erase takes what only the rewound turns used, and retention what only old threads did', async ({
  world,
}) => {
  const [stays, goes] = [await threadWith(world, 't', 'stays'), await threadWith(world, 't', 'goes')];
  writeThread(world.home, 't', [
    prompt('1', { attachments: [stays] }),
    prompt('2', { attachments: [stays, goes] }),
  ]);
  await rewindThread(world.core, 't', { turn: 2, scope: 'chat', keep: [] });
  await eraseRewound(world.core, 't', { withForks: false });
  expect([kept(world, stays), kept(world, goes)]).toEqual([true, false]);

  const old = await threadWith(world, 'old', 'old');
  const { counts } = await sweep(world.reopen({ CLEW_THREADS_KEEP_DAYS: '30' }), { skipBlobs: true });
  expect([counts.blobs, kept(world, old), kept(world, stays)]).toEqual([1, false, true]);
});

test('a shared blob goes with its last user: a thread, a fork, a draft, a queue or a damaged line', async ({
  world,
}) => {
  const { core } = world;
  const file = await threadWith(world, 'first', 'shared');
  const { thread: fork } = await forkThread(core, 'first');
  await remove(world, 'first');
  const uses = {
    second: () => threadWith(world, 'second', 'shared'),
    drafted: () => core.drafts.saveDraft('drafted', { text: '', attachments: [file], options: {} }),
    queued: () =>
      core.drafts.enqueue('queued', { id: 'q', text: '', attachments: [file], options: world.options }),
    damaged: () => appendFileSync(world.logPath('damaged'), `{"seq":3,"hash":"${file.hash}\n`),
  };
  for (const id of Object.keys(uses)) writeThread(world.home, id, turns(1));
  const seen = { path: 'a "b".txt', hash: file.hash };
  writeThread(world.home, 'mentions', [
    prompt(JSON.stringify(file)),
    { type: 'message', role: 'tool', file: seen },
  ]);

  let last = fork.id;
  for (const [id, use] of Object.entries(uses)) {
    expect(kept(world, file), last).toBe(true);
    await use();
    await remove(world, last);
    last = id;
  }
  expect(kept(world, file)).toBe(true);
  await remove(world, last);
  expect(kept(world, file)).toBe(false);
});

test('a blob stays while another process’s upload, import or turn is about to use it', async ({ world }) => {
  const other = world.reopen();
  const uploaded = await attach(other, 'uploaded');
  await threadWith(world, 'a', 'uploaded');
  await remove(world, 'a');

  using staging = new Staging(other.threads.folder, other.blobs.folder, world.clock);
  const imported = await staging.blobs.put(Buffer.from('imported'));
  await staging.commit();
  await threadWith(world, 'b', 'imported');
  await remove(world, 'b');

  const output = await threadWith(world, 'c', 'y\n'.repeat(9000));
  const [stored, logged] = [gate(), gate()];
  const putStream = other.blobs.putStream.bind(other.blobs);
  vi.spyOn(other.blobs, 'putStream').mockImplementation(async (chunks) => {
    const blob = await putStream(chunks);
    stored.open();
    await logged.opened;
    return blob;
  });
  const { done } = await world.send('yes | head -9000', { via: other, agent: 'shell', project: null });
  await stored.opened;
  await remove(world, 'c');
  logged.open();
  await done;
  expect([uploaded, imported, output].map((file) => kept(world, file))).toEqual([true, true, true]);
});

test('a blob that comes into use as it is being removed is put back', async ({ world }) => {
  const file = await threadWith(world, 't', 'raced');
  const { holds } = world.core.blobs;
  vi.spyOn(holds, 'held')
    .mockReturnValueOnce(new Set())
    .mockImplementationOnce(
      () => (writeThread(world.home, 'late', [prompt('', { attachments: [file] })]), new Set()),
    );
  await remove(world, 't');
  expect(readdirSync(world.core.blobs.folder)).toEqual([file.hash]);
});

test.runIf(CAN_COUNT_READS)(
  'Delete reads only the logs that changed, and trusts no damaged cache',
  async ({ world }) => {
    writeThread(world.home, 'long', [prompt('x'.repeat(4_000_000))]);
    for (const id of ['a', 'b']) await threadWith(world, id, id);
    const shared = await threadWith(world, 'c', 'shared');
    await threadWith(world, 'd', 'shared');
    await world.core.picker.reconcile();
    await remove(world, 'a');
    expect((await countReads(() => remove(world, 'b'))).bytes).toBeLessThan(1_000_000);

    const cache = join(world.core.cacheFolder, 'blob-references.json');
    writeFileSync(cache, readFileSync(cache, 'utf8').replaceAll(shared.hash.slice(0, 12), '0'.repeat(12)));
    await remove(world, 'c');
    expect(kept(world, shared)).toBe(true);
  },
);
