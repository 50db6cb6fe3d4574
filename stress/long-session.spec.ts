// The main process over many turns in the window.
import { expect, test } from '../e2e/support/clew.ts';
import { openWindow } from '../e2e/window/drive.ts';

const WARM_UP_TURNS = 50;
const TURNS = 300;

test('300 turns leave nothing behind in the main process', async ({ clew }) => {
  test.setTimeout(1_800_000);
  clew.connectModel();
  clew.commit({ 'notes.txt': 'Notes\n' });
  let replies = 0;
  clew.model.otherwise(({ messages }) =>
    messages.at(-1).role === 'tool'
      ? [`Reply ${++replies}. ${'Some words. '.repeat(40)}`]
      : [{ call: 'read', input: { path: 'notes.txt' } }],
  );
  const ui = await openWindow(clew, { project: true, args: ['--js-flags=--expose-gc'] });
  const held = () =>
    ui.electron.evaluate(async () => {
      // `fetch` lets go of a request's body in a finaliser, which runs only after a collection.
      for (let round = 0; round < 3; round++) {
        await globalThis.gc({ type: 'major', execution: 'async' });
        await new Promise((resolve) => setImmediate(resolve));
      }
      const { heapUsed, external, rss } = process.memoryUsage();
      return { heap: (heapUsed + external) / 1e6, rss: rss / 1e6 };
    });

  const samples = [];
  for (let turn = 1; turn <= TURNS; turn++) {
    await ui.send(`Question ${turn}`);
    await expect(ui.timeline).toContainText(`Reply ${turn}.`);
    await ui.idle();
    clew.model.requests.length = 0;
    if (turn % WARM_UP_TURNS === 0) console.log(turn, samples[samples.push(await held()) - 1]);
  }
  expect(samples.at(-1).heap - samples[0].heap).toBeLessThan(8);
});
