import { resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { EXPORT_FORMATS, type ExportFormat } from '../../shared/transfer.ts';
import { findThread } from '../conversation/read-thread.ts';
import { recoverIfCrashed } from '../conversation/turn/recover.ts';
import { openHome } from '../home/open-home.ts';
import { exportThread } from '../transfer/export/export-thread.ts';
import { currentSecrets } from '../conversation/thread-secrets.ts';
import { print, printJson, tell, UsageError } from './terminal.ts';

interface Options {
  format?: ExportFormat;
  output?: string;
  json?: true;
}

export async function exportCommand(
  name: string,
  { format: given, output = '-', json }: Options,
): Promise<void> {
  const format = given ?? EXPORT_FORMATS.find((known) => output.toLowerCase().endsWith(`.${known}`)) ?? 'md';
  if (output === '-' && json) throw new UsageError('With --json, name the file to write with -o.');
  if (output === '-' && format === 'zip' && process.stdout.isTTY)
    throw new UsageError('A zip cannot be shown on a terminal. Name the file to write with -o.');

  await using home = openHome({ env: process.env });
  const id = await findThread(home, name);
  await recoverIfCrashed(home, id);
  const secrets = await currentSecrets(home, id);
  if (output === '-') {
    await exportThread({ ...home, secrets }, id, format, async (content) => {
      if (process.stdout.isTTY) for await (const piece of content) print(piece.toString());
      else await pipeline(content, process.stdout, { end: false });
    });
    return;
  }
  const path = resolve(output);
  await home.transfer.export(id, format, path, secrets);
  if (json) printJson({ id, format, path });
  else tell(`Wrote ${path}.`);
}
