import type { World } from '../../../testing/home.ts';

/** Has the model make one call, and gives the stored result, what the model was told and the thread's id. */
export async function use(world: World, call: string, input: unknown, options = {}) {
  world.model.reply({ call, input });
  const { id } = await world.say('Go', options);
  const result = (await world.messages(id)).findLast(({ role }) => role === 'tool');
  const told = world.model.requests.at(-1).messages.findLast(({ role }) => role === 'tool').content;
  return { ...result, told, thread: id };
}

/** For turns whose checkpoints are beside the point. */
export const QUICK = { sender: { checkpoints: false } };
