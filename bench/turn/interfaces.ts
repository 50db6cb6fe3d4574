// A turn through the window, and through a server.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { ApiTokens } from '../../src/main/store/settings/api-tokens.ts';
import { writeFiles } from '../../src/main/testing/sandbox.ts';
import { systemClock } from '../../src/shared/clock.ts';
import { ServerProcess, textOf } from '../api/server-process.ts';
import { clewCommand } from '../launchers.ts';
import { CLEW_APP, RunningApp } from '../window/running-app.ts';
import { LAST_WORDS, type Player, PROMPT, type Timeline } from './player.ts';

/** A program that stays open, and runs each turn in a new thread. */
export interface Running extends AsyncDisposable {
  run(calls: number): Promise<Timeline>;
}

/** From Enter until the reply is on screen and the turn has ended. */
export async function inWindow(player: Player): Promise<Running> {
  const { home, project } = player.sandbox;
  writeFiles(home, {
    'settings.json': JSON.stringify({ mode: 'allow_all' }),
    'window.json': JSON.stringify({ thread_id: null, sidebar: true, projects: [project] }),
  });
  const app = await RunningApp.start(CLEW_APP, player.env);
  const { page } = app;
  return {
    async run(calls) {
      await page.keyboard.press('Control+N');
      await page.getByRole('heading', { name: 'New thread', level: 1 }).waitFor();
      await page.getByRole('textbox', { name: 'Message', exact: true }).fill(PROMPT);
      await sleep(300);
      await page.evaluate(`probe.armTurn(${JSON.stringify(LAST_WORDS)})`);
      return player.play(calls, () => page.keyboard.press('Enter').then(() => page.evaluate('probe.result')));
    },
    [Symbol.asyncDispose]: () => app[Symbol.asyncDispose](),
  };
}

export async function clewServing(player: Player): Promise<Running> {
  const { home, project } = player.sandbox;
  const grants = { bench: { project, tools: ['edit', 'shell'] } };
  writeFiles(home, { 'settings.json': JSON.stringify({ api: { grants } }) });
  const token = await new ApiTokens(home, systemClock).create('bench');
  return serving(player, clewCommand('serve'), { authorization: `Bearer ${token}` }, (server) => {
    const id = crypto.randomUUID();
    return server.ask('/v1/agui', {
      threadId: id,
      runId: id,
      messages: [{ id, role: 'user', content: PROMPT }],
    });
  });
}

export const opencodeServing = (player: Player): Promise<Running> =>
  serving(player, ['opencode', 'serve', '--hostname', '127.0.0.1'], {}, async (server) => {
    const { id } = z.object({ id: z.string() }).parse(JSON.parse(textOf(await server.ask('/session', {}))));
    return server.ask(`/session/${id}/message`, { parts: [{ type: 'text', text: PROMPT }] });
  });

async function serving(
  player: Player,
  command: [string, ...string[]],
  headers: Record<string, string>,
  send: (server: ServerProcess) => Promise<Buffer[]>,
): Promise<Running> {
  const launch = { cwd: player.sandbox.project, env: player.env, headers };
  const server = new ServerProcess({ ...launch, command: [...command, '--port', '0'] });
  await server.start();
  return {
    run: (calls) =>
      player.play(calls, async () => assert.ok(textOf(await send(server)).includes(LAST_WORDS))),
    [Symbol.asyncDispose]: () => server.stop(),
  };
}
