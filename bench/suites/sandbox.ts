// What the sandbox adds to a command: whole turns in Auto, less the same turns in Allow all. The model answers at once.
import assert from 'node:assert/strict';
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { WINDOW_SENDER } from '../../src/main/conversation/turn/sender.ts';
import { openHome } from '../../src/main/home/open-home.ts';
import { startModelServer } from '../../src/main/testing/model-server.ts';
import { LOCAL_USER } from '../../src/shared/ids.ts';
import type { Mode } from '../../src/shared/prompt.ts';
import { Project } from '../checkpoints/project.ts';
import { type Context, count, measured, type Row } from '../harness.ts';

const COMMANDS = 10;
const ROUNDS = 7;

async function createProject(path: string, files: number, ignored: number): Promise<void> {
  await new Project(path, files).create();
  appendFileSync(join(path, '.gitignore'), '*.log\n.env\n');
  writeFileSync(join(path, '.env'), 'PORT=3000\n');
  for (let index = 0; index < ignored; index++)
    writeFileSync(
      join(path, `package-${Math.floor((index % 500) / 50)}/module-${index % 500}/${index}.log`),
      '',
    );
}

export default async function* sandbox({ quick, folder }: Context): AsyncIterable<Row> {
  if (process.platform !== 'linux') return;
  await using model = await startModelServer();
  mkdirSync(join(folder, '.clew'));
  const settings = { model: 'mock/test-model', endpoints: { mock: { base_url: model.url } } };
  writeFileSync(join(folder, '.clew/settings.json'), JSON.stringify(settings));
  await using home = openHome({ env: { PATH: process.env.PATH, HOME: folder } });
  assert.equal(await home.sandboxes.problem(), null);

  async function timeTurn(thread_id: string, project: string, mode: Mode): Promise<number> {
    for (let left = COMMANDS; left > 0; left--)
      model.reply({ call: 'shell', input: { command: `echo "$TMP" ${left}` } });
    model.reply('Done.');
    const options = { agent: 'assistant', model: null, effort: 'default', mode, project } as const;
    const start = performance.now();
    const prompt = { text: 'Go', attachments: [] };
    const { done } = await home.turns.send({ thread_id, prompt, options, sender: WINDOW_SENDER });
    assert.equal((await done).status, 'completed');
    const elapsed = performance.now() - start;
    // Only the sandbox sets that variable.
    assert.equal(JSON.stringify(model.requests.at(-1)?.messages.at(-1)).includes('/tmp'), mode === 'auto');
    return elapsed;
  }

  const sizes = [{ files: 200, ignored: 0 }, ...(quick ? [] : [{ files: 20_000, ignored: 5000 }])];
  for (const { files, ignored } of sizes) {
    const project = join(folder, `project-${files}`);
    await createProject(project, files, ignored);
    const create = () => home.threads.create({ user_id: LOCAL_USER, agent: 'assistant' });
    const [inside, outside] = [await create(), await create()];
    await timeTurn(outside, project, 'allow_all');
    const added = [];
    for (let round = 0; round < ROUNDS; round++) {
      const sandboxed = await timeTurn(inside, project, 'auto');
      added.push((sandboxed - (await timeTurn(outside, project, 'allow_all'))) / COMMANDS);
    }
    const name = `Added to a command, ${count(files)} files and ${count(ignored)} ignored ones`;
    yield measured(name, { underMs: 25 }, added);
  }
}
