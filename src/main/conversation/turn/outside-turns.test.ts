import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { expect, gate, test } from '../../testing/home.ts';
import { prompt, writeThread } from '../../testing/write-thread.ts';
import { forkThread } from '../fork/fork.ts';
import { viewThread } from '../read-thread.ts';
import { OutsideTurns } from './outside-turns.ts';

test('a turn of another process is followed until it ends, or until its process dies', async ({ world }) => {
  const hold = gate();
  world.model.reply(hold, 'Done.');
  const { thread_id: id, done } = await world.send('Go');
  const [here, outside] = [new OutsideTurns(world.core), new OutsideTurns(world.reopen())];
  const ends = [];
  outside.on('ended', (thread, status) => ends.push([thread.id, status]));
  await Promise.all([here.check([id]), outside.check([id])]);
  expect([here.running(), outside.running()]).toEqual([[], [id]]);
  hold.open();
  await done;
  await outside.check([id]);
  expect([outside.running(), ends]).toEqual([[], [[id, 'completed']]]);

  // A writer that lets go of an open turn leaves what a crash does.
  const writer = await world.core.threads.write(id);
  await writer.append({
    type: 'turn_retry',
    model: null,
    session_id: world.events(id).find((e) => e.session_id).session_id,
  });
  await outside.check([id]);
  expect(outside.running()).toEqual([id]);
  await writer.release();
  const changed = once(outside, 'changed');
  world.clock.advance(2000);
  await changed;
  expect([outside.running(), ends.at(-1)]).toEqual([[], [id, 'interrupted']]);
});

test('another machine’s turn is left as it is by reading, forking and following, until a message is sent', async ({
  world,
}) => {
  const { core, clock } = world;
  writeThread(world.home, 'synced', [prompt('Go', { session_id: 'theirs' })], {}, clock.now().toISOString());
  const arrived = readFileSync(world.logPath('synced'), 'utf8');
  const outside = new OutsideTurns(core);

  await viewThread(core, core.turns, 'synced', 'end', 10);
  await (
    await forkThread(core, 'synced')
  ).transcript;
  await outside.check(['synced']);
  expect(outside.running()).toEqual(['synced']);
  await expect(outside.stop('synced')).rejects.toThrow('another machine');
  clock.advance(60 * 60_000);
  await outside.check(['synced']);
  expect([outside.running(), readFileSync(world.logPath('synced'), 'utf8')]).toEqual([[], arrived]);

  await world.say('Here now', { thread: 'synced', project: null });
  expect(world.events('synced').flatMap(({ status }) => status ?? [])).toEqual(['interrupted', 'completed']);
});

test('a turn of another process can be stopped, and one that does not stop says so', async ({ world }) => {
  world.model.reply('Begun', gate());
  const { thread_id: id, done } = await world.send('Go');
  const outside = new OutsideTurns(world.reopen());
  const stopped = outside.stop(id);
  expect(await done).toMatchObject({ status: 'stopped' });
  await outside.check([id]);
  await stopped;

  await using deaf = await world.core.threads.write(id);
  await deaf.append({ type: 'turn_retry', model: null, session_id: 'gone' });
  const { stopRequest } = world.core.threads.files(id);
  const refused = outside.stop(id);
  await expect.poll(() => existsSync(stopRequest)).toBe(true);
  world.clock.advance(10_000);
  await expect(refused).rejects.toThrow('has not stopped it');
  expect(existsSync(stopRequest)).toBe(false);
});

test('a failure that was over before it could be followed is told of, once', async ({ world }) => {
  const [here, outside] = [new OutsideTurns(world.core), new OutsideTurns(world.reopen())];
  const ends = [];
  for (const follower of [here, outside]) follower.on('ended', (_thread, status) => ends.push(status));
  world.model.reply({ status: 400, message: 'No.' });
  const { id } = await world.say('Go');
  for (const follower of [here, outside, outside]) await follower.check([id]);
  expect(ends).toEqual(['failed']);
});
