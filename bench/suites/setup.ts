// What a year of set-up adds to a turn. The model is the tests' scripted one, which answers at once.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { WINDOW_SENDER } from '../../src/main/conversation/turn/sender.ts';
import { openHome } from '../../src/main/home/open-home.ts';
import { createSandbox } from '../../src/main/testing/sandbox.ts';
import { type Context, measured, type Row } from '../harness.ts';
import { clewCommand } from '../launchers.ts';

const SKILLS = 200;
const DESCRIPTION = 'Use it when the task calls for it, and says so in about this many words. '.repeat(3);

const skillFile = (index: number, note = '') =>
  `---\nname: skill-${index}\ndescription: ${index % 2 ? '>\n  ' : ''}${note}${DESCRIPTION}\n---\n${'A step. '.repeat(1000)}`;

async function setUp(skills: number) {
  const sandbox = await createSandbox();
  sandbox.connectModel({ context_window: 200_000 });
  for (let index = 0; index < skills; index++)
    sandbox.write({ [`.claude/skills/skill-${index}/SKILL.md`]: skillFile(index) });
  const home = openHome({ env: sandbox.env });
  const options = {
    agent: 'assistant',
    model: null,
    effort: 'default',
    mode: 'ask',
    project: sandbox.project,
  } as const;
  function checkRequest(): string {
    const request = JSON.stringify(sandbox.model.requests.pop());
    assert.equal(request.match(/- skill-\d+: /g)?.length ?? 0, skills);
    return request;
  }
  return {
    /** A new process has read no skill before. */
    async timeCommand(): Promise<number> {
      const [program, ...args] = clewCommand('run', 'Hi');
      const start = performance.now();
      await promisify(execFile)(program, args, { cwd: sandbox.project, env: sandbox.env });
      const took = performance.now() - start;
      checkRequest();
      return took;
    },
    /** A skill is edited before each turn, and the model must be told of that. */
    async time(round: number): Promise<number> {
      const note = `Round ${round}. `;
      if (skills > 0) sandbox.write({ '.claude/skills/skill-1/SKILL.md': skillFile(1, note) });
      const start = performance.now();
      const sender = { ...WINDOW_SENDER, checkpoints: false };
      const { done } = await home.turns.send({
        thread_id: null,
        prompt: { text: 'Hi', attachments: [] },
        options,
        sender,
      });
      assert.equal((await done).status, 'completed');
      const took = performance.now() - start;
      assert.equal(checkRequest().includes(note), skills > 0);
      return took;
    },
    async [Symbol.asyncDispose]() {
      await home.close();
      await sandbox.remove();
    },
  };
}

export default async function* setup({ quick }: Context): AsyncIterable<Row> {
  await using bare = await setUp(0);
  await using skilled = await setUp(SKILLS);
  const added: number[] = [];
  for (let round = 0; round < (quick ? 30 : 100); round++) {
    const without = await bare.time(round);
    added.push((await skilled.time(round)) - without);
  }
  yield measured(`What ${SKILLS} skills add to a turn, with one just edited`, { underMs: 10 }, added);

  const addedCold: number[] = [];
  for (let round = 0; round < (quick ? 10 : 60); round++) {
    const without = await bare.timeCommand();
    addedCold.push((await skilled.timeCommand()) - without);
  }
  yield measured(`What ${SKILLS} skills add to \`clew run\``, { underMs: 10 }, addedCold);
}
