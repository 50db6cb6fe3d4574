import { countOf } from '../../shared/text.ts';
import type { PublicMessage } from '../../shared/thread.ts';
import { deleteThread } from '../conversation/delete-thread.ts';
import { forkThread } from '../conversation/fork/fork.ts';
import {
  checkReadable,
  findThread,
  messagesAfter,
  publicFields,
  publicJson,
  seqBeforeLast,
} from '../conversation/read-thread.ts';
import { recoverIfCrashed } from '../conversation/turn/recover.ts';
import { openHome } from '../home/open-home.ts';
import { readChunks } from '../store/blobs/stored-text.ts';
import { confirm } from './prompts.ts';
import { announceRemoval } from './removal.ts';
import { harmlessJson, print, printAll, printJson, shortTime, tell } from './terminal.ts';

export async function show(name: string, { last, json }: { last?: number; json?: true }): Promise<void> {
  await using home = openHome({ env: process.env });
  const id = await findThread(home, name);
  await recoverIfCrashed(home, id);
  await home.threads.read(id, async (thread) => {
    const { read_only } = thread.thread;
    checkReadable(thread);
    if (read_only) tell(read_only);
    const damaged = last === undefined ? thread.after(0, ['damaged']).toArray().length : 0;
    if (damaged > 0)
      tell(
        `${home.threads.files(id).log} cannot be read in ${countOf(damaged, 'place')}; the rest is shown.`,
      );

    const messages = messagesAfter(thread, last === undefined ? 0 : seqBeforeLast(thread, last));
    if (!json)
      return printAll(
        messages.flatMap((message) => asText(publicFields(id, message), readChunks(home.blobs, message))),
      );
    print('{"items":[');
    await printAll(
      messages.flatMap(function* (message, index) {
        if (index > 0) yield ',';
        yield* publicJson(home.blobs, id, message).map(harmlessJson);
      }),
    );
    print(`],"revision":${thread.summary.revision}}\n`);
  });
}

function* asText(
  { role, name, target, turn, created_at, interrupted, attachments }: Omit<PublicMessage, 'text'>,
  chunks: Generator<string>,
): Generator<string> {
  const heading =
    role === 'user'
      ? `turn ${turn} · user · ${shortTime(created_at)}`
      : [role, name, target].join(' ').trim();
  const isCommand = role === 'user' && name === 'shell';
  let start = `── ${heading}${interrupted ? ' (interrupted)' : ''}\n${isCommand ? '!' : ''}`;
  // The last chunk waits, to have its end trimmed.
  let last = '';
  for (const chunk of chunks) {
    if (last !== '') {
      yield start + last;
      start = '';
    }
    last = chunk;
  }
  if (!isCommand) last = last.trimEnd();
  if (last === '' && start !== '' && attachments.length === 0) return;
  yield `${[start + last, ...attachments.map((file) => `[${file.name}]`)].join('\n')}\n\n`;
}

export async function fork(name: string, { json }: { json?: true }): Promise<void> {
  await using home = openHome({ env: process.env });
  const { thread, transcript } = await forkThread(home, await findThread(home, name));
  await transcript;
  if (json) printJson(thread);
  else print(`${thread.id}\n`);
}

export async function remove(
  name: string,
  options: { withForks?: true; yes?: true; json?: true },
): Promise<void> {
  await using home = openHome({ env: process.env });
  const id = await findThread(home, name);
  const { title } = await home.threads.read(id, ({ thread }) => thread);
  const { files, digest } = await announceRemoval(home, id, 'delete');
  await confirm(`Delete "${title}" for good?`, options.yes);
  await deleteThread(home, home.turns, id, { withForks: options.withForks ?? false, digest });
  if (options.json) printJson({ id, deleted: true, ...files });
  else tell(`Deleted ${id}.`);
}
