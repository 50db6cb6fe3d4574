// A process that does one operation on a home, and then waits to be killed. `serve` does many, side by side.
import { once } from 'node:events';
import { writeSync } from 'node:fs';
import { openHome } from '../../src/main/home/open-home.ts';
import { systemClock } from '../../src/shared/clock.ts';
import { toOutcome } from '../../src/shared/errors.ts';
import { OPERATIONS } from './operations.ts';
import { disk } from './trace-disk.ts';

/** Timers run fast, so that even a short reply is flushed to its session several times. */
const clock = { ...systemClock, after: (ms, callback) => systemClock.after(ms / 20, callback) };
/** Synchronous, so that the parent hears of all that was acknowledged before the kill. */
const report = (line: object) => void writeSync(1, `${JSON.stringify(line)}\n`);

// Root may write anywhere, so a test of permissions asks for another user.
if (process.env.STRESS_UID) process.setuid(Number(process.env.STRESS_UID));
const home = openHome({ env: process.env, clock });
const operation = process.argv[2] === 'serve' ? serve : OPERATIONS[process.argv[2]];
// What an operation loads on first use is loaded now, so that kills land in the work itself.
if ([OPERATIONS.stream, serve].includes(operation)) await import('@ai-sdk/openai-compatible');
await home.picker.list({ user_id: 'local', limit: 1 });
await home.checkpoints.pendingRestores();
report({ ready: true });

const [input] = await once(process, 'message');
let writesLeft = Number(process.env.STRESS_WRITES ?? Infinity);
disk.on('call', ({ kind }) => kind !== 'sync' && writesLeft-- === 0 && process.kill(process.pid, 'SIGKILL'));
const acknowledge = (value = null) => report({ acknowledged: value });
report({ outcome: await toOutcome(() => operation(home, input, acknowledge)) });
process.on('disconnect', () => process.exit());

/** As the window does: it keeps up with the home, and shows each event as it is saved. */
function serve() {
  home.threads.on('changed', (id, entry) => entry && acknowledge({ id, entry }));
  process.on('message', async ({ call, name, request, writes }) => {
    writesLeft = writes ?? writesLeft;
    report({ call, outcome: await toOutcome(() => OPERATIONS[name](home, request, () => undefined)) });
  });
  return home.keepUp();
}
