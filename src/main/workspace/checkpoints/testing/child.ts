// Another process on the same store. Usage: child.ts JOB_AS_JSON
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { dirname } from 'node:path';
import { openEngine } from './sandbox.ts';

const { root, worktree, thread, point, dieAtChange, turns = 0 } = JSON.parse(process.argv[2]);

let changes = 0;
for (const name of ['renameSync', 'unlinkSync', 'mkdirSync', 'rmdirSync', 'chmodSync']) {
  const original = fs[name];
  fs[name] = (path, ...rest) => {
    if (String(path).startsWith(worktree) && ++changes === dieAtChange) process.kill(process.pid, 'SIGKILL');
    return original(path, ...rest);
  };
}
syncBuiltinESMExports();

const engine = openEngine(root, dirname(worktree));
if (point) await engine.beginRestore({ root: worktree, thread, point, seq: 1000 });
for (let seq = 1; seq <= turns; seq++) {
  const turn = { root: worktree, thread, seq, prompt_seq: seq };
  const path = `${worktree}/${thread}.txt`;
  await engine.checkpoint(turn);
  await engine.beginStep({
    ...turn,
    step: { id: `${seq}`, began: Date.now(), command: false, external: false, paths: [path] },
  });
  fs.writeFileSync(path, `turn ${seq}\n`);
  await engine.endStep({ ...turn, id: `${seq}`, ended: Date.now() });
}
await engine.close();
