import type { RewindResult } from '../../shared/rewind.ts';
import { countOf } from '../../shared/text.ts';
import { findThread } from '../conversation/read-thread.ts';
import { listCheckpoints, summarizeCheckpoints } from '../conversation/rewind/checkpoint-rows.ts';
import { eraseRewound } from '../conversation/rewind/erase.ts';
import { rewindThread, undoRewind } from '../conversation/rewind/rewind.ts';
import { settleRestores } from '../conversation/rewind/worktree-lock.ts';
import { openHome } from '../home/open-home.ts';
import { confirm } from './prompts.ts';
import { print, printJson, shortTime, tell, UsageError } from './terminal.ts';

export async function checkpoints(name: string, { json }: { json?: true }): Promise<void> {
  await using home = openHome({ env: process.env });
  const id = await findThread(home, name);
  await settleRestores(home);
  const { items: newestFirst, reason } = await listCheckpoints(home, id);
  const rows = newestFirst.toReversed();
  const summaries = await summarizeCheckpoints(
    home,
    id,
    rows.map(({ turn }) => turn),
  );
  const items = rows.flatMap((row, index) => (summaries[index] ? { ...row, ...summaries[index] } : []));
  if (reason) tell(reason);
  if (json) {
    printJson({ items });
    return;
  }
  for (const { turn, created_at, files, added, deleted, prompt } of items) {
    const changes = `${countOf(files, 'file')} · +${added} −${deleted}`;
    print(`${String(turn).padStart(4)}  ${shortTime(created_at)}  ${changes.padEnd(24)}  ${prompt}\n`);
  }
}

interface RewindOptions {
  turn?: number;
  only?: 'chat' | 'files';
  undo?: true;
  erase?: true;
  withForks?: true;
  yes?: true;
  json?: true;
}

export async function rewind(
  name: string,
  { turn, only, undo, erase, withForks, yes, json }: RewindOptions,
): Promise<void> {
  if (turn === undefined && !undo && !erase)
    throw new UsageError('Say what to do: --turn N, --undo or --erase.');
  if (withForks && !erase) throw new UsageError('--with-forks goes with --erase.');
  await using home = openHome({ env: process.env });
  const id = await findThread(home, name);

  if (erase) {
    await confirm('Erase the rewound turns for good? No rewind so far can be undone after that.', yes);
    await eraseRewound(home, id, { withForks: withForks ?? false });
    if (json) printJson({ id, erased: true });
    else tell('Erased the rewound turns.');
    return;
  }
  await confirm(
    turn === undefined
      ? 'Undo the latest rewind?'
      : `Rewind ${only ?? 'files and chat'} to before turn ${turn}?`,
    yes,
  );
  const result = await (turn === undefined
    ? undoRewind(home, id)
    : rewindThread(home, id, { turn, scope: only ?? 'both', keep: [] }));
  for (const warning of result.warnings) tell(warning);
  if (json) {
    printJson({ ...result, prompt: result.prompt?.text ?? null });
    return;
  }
  printFiles(result);
  tell(
    `${turn === undefined ? 'Undone' : `Rewound to before turn ${turn}`}. To take that back: clew rewind ${id} --undo`,
  );
}

function printFiles({ restored, removed, not_restored }: RewindResult): void {
  for (const path of restored) print(`restored      ${path}\n`);
  for (const path of removed) print(`removed       ${path}\n`);
  for (const { path, reason } of not_restored) print(`not restored  ${path}: ${reason}\n`);
}
