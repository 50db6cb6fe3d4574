import type { World } from '../../../testing/home.ts';

export const ADD = { call: 'mcp__calc__add', input: { a: 2, b: 3 } };

export const withRole = async (world: World, id: string, wanted: string) =>
  (await world.messages(id)).filter(({ role }) => role === wanted);

/** The names of the MCP tools in the model's last request. */
export const offered = (world: World) =>
  world.model.requests
    .at(-1)
    .tools.map(({ function: { name } }) => name)
    .filter((name) => name.startsWith('mcp_'));

/** Runs a turn in which the model makes these calls, and gives their results and the turn's notes. */
export async function callTools(world: World, calls: { call: string; input: unknown }[], options = {}) {
  world.model.reply(...calls);
  const { id } = await world.say('Go', options);
  const notes = (await withRole(world, id, 'system')).map(({ text }) => text);
  return { id, results: await withRole(world, id, 'tool'), notes };
}
