import { findThread } from '../conversation/read-thread.ts';
import { patchOf } from '../conversation/review/review.ts';
import { openHome } from '../home/open-home.ts';
import { print, printJson, tell } from './terminal.ts';

export async function diff(name: string, { turn, json }: { turn?: number; json?: true }): Promise<void> {
  await using home = openHome({ env: process.env });
  const { files, unsure, mixed, notes, bytes } = await patchOf(home, await findThread(home, name), turn);
  for (const note of notes) tell(note);
  if (unsure.length > 0) tell(`Left out, as they may be someone else’s changes: ${unsure.join(', ')}`);
  if (mixed.length > 0) tell(`With someone else’s lines that the thread built on: ${mixed.join(', ')}`);
  if (json) printJson({ items: files.map(({ path, added, deleted }) => ({ path, added, deleted })) });
  else if (process.stdout.isTTY) print(Buffer.from(bytes).toString());
  // A patch holds the files' own bytes, which need not be UTF-8.
  else process.stdout.write(bytes);
}
