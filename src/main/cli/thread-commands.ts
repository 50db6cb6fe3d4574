import { countOf } from '../../shared/text.ts';
import type { PublicMessage } from '../../shared/thread.ts';
import { deleteThread } from '../conversation/delete-thread.ts';
import { forkThread } from '../conversation/fork/fork.ts';
import {
  checkReadable,
  findThread,
  messagesAfter,
  seqBeforeLast,
  toPublicMessage,
} from '../conversation/read-thread.ts';
import { recoverIfCrashed } from '../conversation/turn/recover.ts';
import { openHome } from '../home/open-home.ts';
import { confirm } from './prompts.ts';
import { announceRemoval } from './removal.ts';
import { print, printAll, printJson, shortTime, tell, toJson } from './terminal.ts';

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

    const messages = messagesAfter(thread, last === undefined ? 0 : seqBeforeLast(thread, last)).map(
      (message) => toPublicMessage(home.blobs, id, message),
    );
    if (!json) return printAll(messages.map(asText));
    print('{"items":[');
    await printAll(messages.map((message, index) => (index > 0 ? ',' : '') + toJson(message)));
    print(`],"revision":${thread.summary.revision}}\n`);
  });
}

function asText({
  role,
  name,
  target,
  turn,
  created_at,
  interrupted,
  text,
  attachments,
}: PublicMessage): string {
  const heading =
    role === 'user'
      ? `turn ${turn} · user · ${shortTime(created_at)}`
      : [role, name, target].join(' ').trim();
  const body = role === 'user' && name === 'shell' ? `!${text}` : text.trimEnd();
  const lines = [
    `── ${heading}${interrupted ? ' (interrupted)' : ''}`,
    body,
    ...attachments.map((file) => `[${file.name}]`),
  ];
  return body === '' && attachments.length === 0 ? '' : `${lines.join('\n')}\n\n`;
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
  const files = await announceRemoval(home, id, 'delete');
  await confirm(`Delete "${title}" for good?`, options.yes);
  await deleteThread(home, home.turns, id, { withForks: options.withForks ?? false });
  if (options.json) printJson({ id, deleted: true, ...files });
  else tell(`Deleted ${id}.`);
}
