import { resolve } from 'node:path';
import { ClewError } from '../../shared/errors.ts';
import { LOCAL_USER } from '../../shared/ids.ts';
import { MIB, PROMPT_BYTES } from '../../shared/limits.ts';
import type { Attachment } from '../../shared/log/content.ts';
import type { Effort, TurnOptions } from '../../shared/prompt.ts';
import { findThread } from '../conversation/read-thread.ts';
import type { Sender } from '../conversation/turn/sender.ts';
import { decodeText } from '../disk/text.ts';
import { openHome, type Home } from '../home/open-home.ts';
import { askApproval, canAsk } from './prompts.ts';
import { scratchFolder } from './scratch.ts';
import { EXIT, printJson, tell, UsageError } from './terminal.ts';
import { TurnPrinter } from './turn-printer.ts';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export interface RunOptions {
  save?: true;
  resume?: string;
  agent: string;
  model?: string;
  effort?: Effort;
  attach: string[];
  workspace?: string;
  yes?: true;
  json?: true;
}

/** Resolves to the exit code. */
export async function run(argument: string | undefined, flags: RunOptions): Promise<number> {
  const text = argument === undefined || argument === '-' ? await readStdin(argument) : argument;
  if (text.trim() === '' && flags.attach.length === 0) throw new UsageError('The message is empty.');

  const kept = flags.save === true || flags.resume !== undefined;
  using scratch = kept ? undefined : scratchFolder();
  await using home = openHome({ env: process.env, scratch: scratch?.path });
  const resumed = flags.resume === undefined ? null : await findThread(home, flags.resume);

  const printer = new TurnPrinter({ isCommand: flags.agent === 'shell', json: flags.json ?? false });
  const interrupt = new AbortController();
  for (const signal of STOP_SIGNALS) process.on(signal, () => interrupt.abort());
  const sender: Sender = {
    user_id: LOCAL_USER,
    approves: canAsk(),
    waits: false,
    checkpoints: kept,
    mcp: true,
    workspace: flags.workspace,
    onUpdate(update, id) {
      printer.show(update);
      if (update.type !== 'approval' || !update.approval) return;
      const { approval } = update;
      // After Ctrl+C the question is gone by the time it is answered.
      askApproval(approval)
        .then((decision) => home.turns.decide(id, approval.id, decision))
        .catch(() => undefined);
    },
  };
  const options = await turnOptions(home, resumed, flags);
  const attachments = await attach(home, flags.attach, options);
  const { thread_id, done } = await home.turns.send({
    thread_id: resumed,
    prompt: { text, attachments },
    options,
    sender,
  });
  const stop = () => home.turns.stop(thread_id);
  if (interrupt.signal.aborted) stop();
  interrupt.signal.addEventListener('abort', stop);

  const { status, session_id, error } = await done;
  printer.endLine();
  if (error) tell(`clew: ${error.message}`);
  if (flags.json)
    printJson({
      thread_id: kept ? thread_id : null,
      session_id: kept ? session_id : null,
      status,
      text: printer.text,
      error,
    });
  else if (flags.save) tell(`Saved as ${thread_id}.`);
  return status === 'completed' ? EXIT.done : status === 'stopped' ? EXIT.interrupted : EXIT.failed;
}

async function attach(home: Home, paths: string[], { agent, model }: TurnOptions): Promise<Attachment[]> {
  const attachments: Attachment[] = [];
  for (const path of paths)
    attachments.push(await home.media.attachPath({ token: path, path: resolve(path) }));
  if (attachments.length > 0 && agent === 'assistant') {
    const { attachmentWarnings } = await import('../agents/assistant/attachment-warnings.ts');
    for (const { message } of await attachmentWarnings(await home.models(), model, attachments))
      tell(message);
  }
  return attachments;
}

/** The window's permission mode is not used: a script must not inherit "allow all" from a click. */
async function turnOptions(
  home: Home,
  thread: string | null,
  { agent, model, effort, yes }: RunOptions,
): Promise<TurnOptions> {
  const earlier = thread === null ? null : await home.threads.read(thread, ({ summary }) => summary.model);
  return {
    agent,
    model: model ?? (home.env.CLEW_MODEL?.trim() || earlier),
    effort: effort ?? home.settings.view().settings.effort,
    mode: yes ? 'allow_all' : 'ask',
    project: process.cwd(),
  };
}

async function readStdin(argument: '-' | undefined): Promise<string> {
  if (argument === undefined && process.stdin.isTTY)
    throw new UsageError('Give a message, or "-" to type one.');
  const chunks: Buffer[] = [];
  let size = 0;
  const input: AsyncIterable<Buffer> = process.stdin;
  for await (const chunk of input) {
    chunks.push(chunk);
    if ((size += chunk.length) > PROMPT_BYTES)
      throw new ClewError('too_large', `A message holds at most ${PROMPT_BYTES / MIB} MiB.`);
  }
  return decodeText(Buffer.concat(chunks)).replaceAll('\r\n', '\n').replace(/\n$/, '');
}
