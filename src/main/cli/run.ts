import { once } from 'node:events';
import { resolve } from 'node:path';
import { isEncodingOpen } from '../../shared/encodings.ts';
import { ClewError } from '../../shared/errors.ts';
import { LOCAL_USER } from '../../shared/ids.ts';
import { MIB, PROMPT_BYTES } from '../../shared/limits.ts';
import type { Attachment } from '../../shared/log/content.ts';
import type { Mode, TurnOptions } from '../../shared/prompt.ts';
import { parseSlash } from '../../shared/slash.ts';
import type { SendRequest, Sent } from '../conversation/turn/send-request.ts';
import { readChunks } from '../store/blobs/stored-text.ts';
import { findThread } from '../conversation/read-thread.ts';
import { sendOnce, type Repeat } from '../conversation/send-once.ts';
import type { Sender } from '../conversation/turn/sender.ts';
import { Serial } from '../disk/serial.ts';
import { decodeText } from '../disk/text.ts';
import { openHome, type Home } from '../home/open-home.ts';
import { askQuestion } from './ask-question.ts';
import { askApproval, canAsk } from './prompts.ts';
import { scratchFolder } from './scratch.ts';
import { EXIT, STOP_SIGNALS, tell, UsageError } from './terminal.ts';
import { turnOptions } from './turn-options.ts';
import { TurnPrinter } from './turn-printer.ts';

export interface RunOptions {
  save?: true;
  resume?: string;
  agent?: string;
  model?: string;
  effort?: string;
  attach: string[];
  encoding?: string;
  workspace?: string;
  worktree?: true;
  idempotencyKey?: string;
  mode?: Mode;
  yes?: true;
  json?: true;
}

/** Resolves to the exit code. */
export async function run(argument: string | undefined, flags: RunOptions): Promise<number> {
  const text = argument === undefined || argument === '-' ? await readStdin(argument) : argument;
  if (text.trim() === '' && flags.attach.length === 0) throw new UsageError('The message is empty.');

  const saved =
    flags.save === true ||
    ((flags.idempotencyKey ?? flags.worktree) !== undefined && flags.resume === undefined);
  const kept = saved || flags.resume !== undefined;
  await using scratch = kept ? undefined : await scratchFolder();
  await using home = openHome({ env: process.env, scratch: scratch?.path, updatesList: false });
  const thread_id = flags.resume === undefined ? null : await findThread(home, flags.resume);
  const options = await turnOptions(home, thread_id, flags);
  const slash = parseSlash(text);
  const todo = slash
    ? await (
        await import('./slash-commands.ts')
      ).runOwnCommand(home, text, { id: thread_id, options, json: flags.json })
    : 'send';
  if (todo === 'done') return EXIT.done;
  if (flags.worktree && options.project !== null)
    await (await import('./worktree-offer.ts')).offerIncludes(home, options.project);
  const prompt = { text, attachments: await attach(home, flags, options) };

  const printer = new TurnPrinter({ isCommand: options.agent === 'shell', json: flags.json ?? false });
  home.turns.on('update', (_id, update) => printer.show(update));
  relayQuestions(home);
  const sender: Sender = {
    user_id: LOCAL_USER,
    approves: canAsk(),
    waits: false,
    mcp: true,
    // Auto rests on the checkpoint, which tells the sandbox what could not be restored.
    checkpoints: kept || options.mode === 'auto',
    workspace: flags.workspace,
  };
  const send = (accepted?: SendRequest['accepted']) =>
    startStoppably(home, () =>
      todo === 'summarise' && thread_id !== null
        ? home.turns.summarise(thread_id, options, sender, slash?.argument)
        : home.turns.send({ thread_id, prompt, options, sender, accepted }),
    );
  const {
    idempotencyKey: key,
    resume,
    agent = 'assistant',
    model,
    effort,
    workspace,
    worktree,
    yes,
    mode,
  } = flags;
  // As typed, since the first run changes what "last" and the thread's model stand for.
  const request = {
    prompt,
    project: options.project,
    resume,
    agent,
    model,
    effort,
    workspace,
    worktree,
    yes,
    mode,
  };
  const sent = await (key === undefined
    ? send()
    : sendOnce(home, { user_id: LOCAL_USER, key, request }, send));

  const result =
    'repeat' in sent
      ? await replay(home, sent.repeat, printer)
      : { thread_id: sent.thread_id, ...(await sent.done) };
  printer.endLine();
  for (const { name } of home.programs.running()) tell(`The run has ended, so this is stopped: ${name}`);
  if (result.error) tell(`clew: ${result.error.message}`);
  if (flags.json) printer.finishJson({ ...result, ...(!kept && { thread_id: null, session_id: null }) });
  else if (saved) tell(`Saved as ${result.thread_id}.`);
  return result.status === 'completed'
    ? EXIT.done
    : result.status === 'stopped'
      ? EXIT.interrupted
      : EXIT.failed;
}

function relayQuestions({ turns }: Home): void {
  const terminal = new Serial();
  // After Ctrl+C there is no answer, and the turn is stopped.
  const inOrder = (ask: () => Promise<void>) => void terminal.run(ask).catch(() => undefined);
  turns.on('update', (id, update) => {
    const approval = update.type === 'approval' && update.approval;
    const question = update.type === 'question' && update.question;
    if (approval)
      inOrder(async () => {
        const answer = await askApproval(approval);
        if (typeof answer === 'string') turns.setMode(id, answer);
        else turns.decide(id, approval.id, answer);
      });
    if (question) inOrder(async () => turns.answer(id, question.id, await askQuestion(question)));
  });
}

/** From here on a signal stops the turn, which saves what it has, rather than ending the process. */
async function startStoppably({ turns }: Home, start: () => Promise<Sent>): Promise<Sent> {
  const interrupted = new Promise((resolve) => STOP_SIGNALS.forEach((signal) => process.on(signal, resolve)));
  const sent = await start();
  void interrupted.then(() => turns.stop(sent.thread_id));
  // A turn that is stopped from outside may leave a question waiting at the terminal.
  if (canAsk()) void sent.done.then(() => process.stdin.unref());
  return sent;
}

/** Prints the reply that the key's first use got. */
async function replay({ blobs }: Home, { receipt, entries }: Repeat, printer: TurnPrinter) {
  tell('This key has been used: nothing was run, and this is the reply it got.');
  for (const entry of entries) {
    if (entry.type !== 'message' || entry.role !== 'assistant') continue;
    for (const delta of readChunks(blobs, entry)) {
      printer.show(entry.command ? { type: 'output', call_id: entry.id, delta } : { type: 'text', delta });
      if (process.stdout.writableNeedDrain) await once(process.stdout, 'drain');
    }
    printer.show({ type: 'saved', entry });
  }
  const { status = 'interrupted', error } = entries.find((entry) => entry.type === 'turn_end') ?? {};
  return { thread_id: receipt.thread_id, session_id: receipt.session_id, status, error };
}

async function attach(
  home: Home,
  { attach: paths, encoding }: RunOptions,
  options: TurnOptions,
): Promise<Attachment[]> {
  const attachments: Attachment[] = [];
  for (const path of paths) {
    const file = await home.media.attachPath({ token: path, path: resolve(path) });
    const isReread = encoding !== undefined && file.kind === 'file' && isEncodingOpen(file);
    attachments.push(isReread ? await home.media.reread({ file, encoding }) : file);
  }
  if (attachments.length > 0 && options.agent !== 'shell') {
    const { attachmentWarnings } = await import('../conversation/attachment-check.ts');
    for (const { message } of await attachmentWarnings(home, options, attachments)) tell(message);
  }
  if (attachments.some((file) => file.kind === 'file' && file.encoding?.guessed))
    tell('If that is wrong, name the encoding with --encoding.');
  return attachments;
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
