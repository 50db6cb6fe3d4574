// Short ways for a test to have threads work, and to take the work back.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type World } from '../../../testing/home.ts';
import { rewindThread } from '../rewind.ts';

export const run = async (world: World, command: string, thread = null, rest = {}) =>
  (await world.say(command, { agent: 'shell', thread, ...rest })).id;

export const write = (path: string, content: string) => ({ call: 'write', input: { path, content } });
export const read = (path: string) => ({ call: 'read', input: { path } });
export const shell = (command: string) => ({ call: 'shell', input: { command } });

export const rewind = (world: World, id: string, turn: number, rest = {}) =>
  rewindThread(world.core, id, { turn, ...rest });
export const undo = (world: World, id: string, rest = {}) =>
  rewindThread(world.core, id, { undo: 'latest', ...rest });

export const exists = (world: World, name: string) => existsSync(join(world.project, name));
export const pathsOf = (files) => files.map(({ path }) => path);
export const lastChanges = (world: World, id: string) =>
  world.events(id).findLast(({ type }) => type === 'turn_end').changes;

/** Starts `!command` and holds it there, until the function that it resolves to lets it end. */
export async function runHeld(world: World, command: string, name: string, rest = {}) {
  const [started, go] = [join(world.root, `${name} started`), join(world.root, `${name} go`)];
  const script = `${command}; touch '${started}'; until [ -e '${go}' ]; do sleep 0.02; done`;
  const { thread_id, done } = await world.send(script, { agent: 'shell', ...rest });
  await expect.poll(() => existsSync(started)).toBe(true);
  return async () => {
    world.write({ [`../${name} go`]: '' });
    await done;
    return thread_id;
  };
}
