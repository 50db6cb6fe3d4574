// Another process on the same store. Usage: child.ts JOB_AS_JSON
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { systemClock } from '../../../../shared/clock.ts';
import { Checkpoints } from '../checkpoints.ts';

const { root, worktree, thread, commit, dieAtChange, turns = 0 } = JSON.parse(process.argv[2]);

let changes = 0;
for (const name of ['renameSync', 'unlinkSync', 'mkdirSync', 'rmdirSync', 'chmodSync']) {
  const original = fs[name];
  fs[name] = (path, ...rest) => {
    if (String(path).startsWith(worktree) && ++changes === dieAtChange) process.kill(process.pid, 'SIGKILL');
    return original(path, ...rest);
  };
}
syncBuiltinESMExports();

const engine = new Checkpoints({ root, excluded: [], clock: systemClock });
if (commit) await engine.beginRestore({ worktree, thread, commit, keep: [] });
for (let seq = 1; seq <= turns; seq++) {
  await engine.before({ worktree, project: worktree, thread, seq });
  fs.writeFileSync(`${worktree}/${thread}.txt`, `turn ${seq}\n`);
  await engine.after({ worktree, thread, seq });
}
await engine.close();
