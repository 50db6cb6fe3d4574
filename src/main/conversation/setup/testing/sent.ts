import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { World } from '../../../testing/home.ts';

const textOf = ({ content }) =>
  typeof content === 'string' ? content : (content ?? []).map(({ text = '' }) => text).join('');

export const system = (world: World) => textOf(world.model.requests.at(-1).messages[0]);
export const lastSent = (world: World) => textOf(world.model.requests.at(-1).messages.at(-1));
export const conversation = (world: World) =>
  world.model.requests.at(-1).messages.slice(1).map(textOf).join('\n');
export const allSent = (world: World) => JSON.stringify(world.model.requests);

export const notes = (world: World, id: string) =>
  world.events(id).flatMap(({ role, text }) => (role === 'system' ? text : []));

export const skill = (description: string, body = 'Body.', more = '') =>
  `---\ndescription: ${description}\n${more}---\n${body}`;

export function link(world: World, name: string, target: string) {
  mkdirSync(dirname(join(world.project, name)), { recursive: true });
  symlinkSync(join(world.root, target), join(world.project, name));
}

/** Gives every question this answer, and keeps what was asked. */
export function answering(world: World, choice: 'once' | 'deny') {
  const asked = [];
  world.core.turns.on('update', (id, { approval }) => {
    if (!approval) return;
    asked.push(approval.action);
    queueMicrotask(() => world.core.turns.decide(id, approval.id, { choice, reason: '' }));
  });
  return asked;
}

export const UNATTENDED = { sender: { approves: false } };
export const REMOTE = { sender: { user_id: 'ada', approves: false, mcp: false, remote: { tools: [] } } };
