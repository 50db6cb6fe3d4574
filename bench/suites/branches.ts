// A thread with thousands of branches against one with twenty. Each branch is a real turn that wrote a file.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { listBranches, switchersOf } from '../../src/main/conversation/rewind/branches.ts';
import { rewindThread } from '../../src/main/conversation/rewind/rewind.ts';
import { WINDOW_SENDER } from '../../src/main/conversation/turn/sender.ts';
import { openHome } from '../../src/main/home/open-home.ts';
import { count, race, type Context, type Row } from '../harness.ts';

const FEW = 20;
const ROUNDS = 15;
const FLAT = { within: 2 };

async function branchedThread(folder: string, size: number) {
  const project = join(folder, 'project');
  mkdirSync(project, { recursive: true });
  execFileSync('git', ['init', '-q', project]);
  const home = openHome({ env: { PATH: process.env.PATH, HOME: folder, CLEW_HOME: join(folder, 'home') } });
  const options = { agent: 'shell', model: null, effort: 'default', mode: 'ask', project } as const;
  async function run(thread_id: string | null, text: string): Promise<string> {
    const sent = await home.turns.send({
      thread_id,
      prompt: { text, attachments: [] },
      options,
      sender: WINDOW_SENDER,
    });
    await sent.done;
    return sent.thread_id;
  }
  const id = await run(null, 'echo start > answer');
  for (let branch = 0; branch < size; branch++) {
    if (branch > 0) await rewindThread(home, id, { turn: 2 });
    await run(id, `echo ${branch} > answer`);
  }
  const branches = await home.threads.read(id, listBranches);
  return {
    home,
    name: `${count(size)} branches`,
    open: () =>
      home.threads.read(id, (thread) => [thread.detail.turn_count, thread.page('end', 50).has_older]),
    switchers: () => home.threads.read(id, async (thread) => (await switchersOf(thread, 1, 2)).length),
    /** To one of the oldest, which have the most history after them. */
    switchTo: (index: number) => rewindThread(home, id, { branch: branches[index]?.id ?? '' }),
    answer: () => readFileSync(join(project, 'answer'), 'utf8'),
  };
}

export default async function* branches({ quick, folder }: Context): AsyncIterable<Row> {
  const few = await branchedThread(join(folder, 'few'), FEW);
  const many = await branchedThread(join(folder, 'many'), quick ? 200 : 2000);
  const row = (what: string) => ({ name: `${what}, ${many.name}`, rounds: ROUNDS });
  yield await race({
    ...row('Open'),
    target: FLAT,
    clew: { run: many.open },
    peers: [{ name: few.name, run: few.open }],
  });
  yield await race({
    ...row('Count its versions, after opening'),
    target: { underMs: 17 },
    clew: { run: many.switchers },
    peers: [{ name: few.name, run: few.switchers }],
  });
  yield await race({
    ...row('Switch, with its files'),
    target: FLAT,
    clew: { run: many.switchTo, check: many.answer },
    peers: [{ name: few.name, run: few.switchTo, check: few.answer }],
  });
  await Promise.all([few.home.close(), many.home.close()]);
}
