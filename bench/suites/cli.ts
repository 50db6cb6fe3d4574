// `clew` as a process. A search is timed beside ripgrep on the same logs.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createSandbox } from '../../src/main/testing/sandbox.ts';
import { count, type Context, race, type Row } from '../harness.ts';
import { writeClewThread, writeClewThreads } from '../histories/write-clew.ts';
import { FLOORS, clewCommand, onElectron } from '../launchers.ts';
import { logsHolding } from '../search/ripgrep.ts';

export default async function* cli({ quick, folder }: Context): AsyncIterable<Row> {
  const empty = join(folder, 'empty.cjs');
  writeFileSync(empty, '');
  for (const threads of quick ? [100] : [100, 10_000, 100_000]) {
    // Its environment is bare. A variable such as NODE_EXTRA_CA_CERTS slows every start, and so flatters the ratio.
    const { home, env, remove } = await createSandbox();
    await using cleanUp = new AsyncDisposableStack();
    cleanUp.defer(remove);
    const isLargest = threads > 10_000;
    const messages = threads * 10;
    writeClewThreads(
      home,
      threads - 1,
      isLargest ? { messages: 2, bytes: 300 } : { messages: 20, bytes: 1000 },
    );
    writeClewThread(home, 'long', { messages, bytes: isLargest ? 200 : 1000, seed: threads });
    const launch = ([program, ...args]: [string, ...string[]]) =>
      execFileSync(program, args, { env, encoding: 'utf8', stdio: 'pipe' });
    const script = (path: string) => ({ run: () => void launch(onElectron(path)) });
    const ripgrep = (text: string) => ({
      name: 'ripgrep',
      run: () => logsHolding(text, join(home, 'threads')),
      check: (paths: string[]) => assert.ok(paths.length > 0),
    });

    const ofThreads = `${count(threads)} threads`;
    const fifty = (json: string) => assert.equal(JSON.parse(json).items.length, 50);
    for (const [name, args, check] of [
      [`\`clew list\`, ${ofThreads}`, ['list', '--limit', '50'], fifty],
      [`\`clew show\`, ${count(messages)} messages`, ['show', 'long', '--last', '50'], fifty],
      [`\`clew search\` for a common word, ${ofThreads}`, ['search', 'cacheload'], fifty],
      [
        `\`clew search\` for two common numbers side by side, ${ofThreads}`,
        ['search', '42-1:'],
        (json: string) => assert.match(json, /"t42"/),
      ],
    ] as const) {
      const run = () => launch(clewCommand(...args, '--json'));
      // The first run builds the cache.
      run();
      yield await race({
        name,
        rounds: isLargest ? 7 : 21,
        clew: { run, check },
        peers: args[0] === 'search' ? [ripgrep(args[1])] : [],
        floor: script(args[0] === 'show' ? empty : FLOORS.checkLogs),
      });
    }
  }
}
