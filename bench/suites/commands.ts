// What Clew adds to a command: starting it, and taking its output through the terminal and the masker to the log.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { WINDOW_SENDER } from '../../src/main/conversation/turn/sender.ts';
import { openHome } from '../../src/main/home/open-home.ts';
import { type Context, race, type Row } from '../harness.ts';

const OPTIONS = { agent: 'shell', model: null, effort: 'default', mode: 'ask', project: null } as const;

async function bare(command: string): Promise<void> {
  const child = spawn('bash', ['-c', command], { stdio: ['ignore', 'pipe', 'ignore'] });
  child.stdout.resume();
  await once(child, 'close');
}

export default async function* commands({ quick, folder }: Context): AsyncIterable<Row> {
  await using home = openHome({
    env: { PATH: process.env.PATH, HOME: folder, CLEW_HOME: join(folder, 'home') },
  });
  async function turn(text: string): Promise<void> {
    const prompt = { text, attachments: [] };
    const { done } = await home.turns.send({
      thread_id: null,
      prompt,
      options: OPTIONS,
      sender: WINDOW_SENDER,
    });
    assert.equal((await done).status, 'completed');
  }

  const megabytes = quick ? 5 : 50;
  const repeated = (line: string) => `yes $'${line}' | head -c ${megabytes}000000`;
  const cases = [
    ['A turn whose command does nothing', 'true', 30],
    [`${megabytes} MB of plain output`, repeated('compiled src/main/module.ts in 12 ms'), 3],
    [
      `${megabytes} MB of coloured output`,
      repeated(String.raw`\e[32mcompiled\e[0m src/main/module.ts in 12 ms`),
      3,
    ],
    [`${megabytes} MB of progress bars`, `${repeated('[#######     ] 58%')} | tr '\\n' '\\r'`, 3],
  ] as const;
  for (const [name, command, rounds] of cases)
    yield await race({
      name,
      rounds,
      clew: { run: () => turn(command) },
      floor: { run: () => bare(command) },
    });
}
