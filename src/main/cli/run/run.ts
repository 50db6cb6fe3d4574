import { LOCAL_USER } from '../../../shared/ids.ts';
import type { Mode, Prompt, TurnOptions } from '../../../shared/prompt.ts';
import { parseSlash } from '../../../shared/slash.ts';
import type { SendRequest, Sent } from '../../conversation/turn/send-request.ts';
import { readChunks } from '../../store/blobs/stored-text.ts';
import { findThread } from '../../conversation/read-thread.ts';
import { sendOnce, type Repeat } from '../../conversation/send-once.ts';
import type { Sender } from '../../conversation/turn/sender.ts';
import { openHome, type Home } from '../../home/open-home.ts';
import { canAsk } from '../prompts.ts';
import { attach, readStdin } from './read-prompt.ts';
import { relayQuestions } from './relay-questions.ts';
import { scratchFolder } from './scratch.ts';
import { drained, EXIT, STOP_SIGNALS, tell, UsageError } from '../terminal.ts';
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

const EXIT_CODES = {
  completed: EXIT.done,
  stopped: EXIT.interrupted,
  failed: EXIT.failed,
  interrupted: EXIT.failed,
};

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

  const isCommand = options.agent === 'shell';
  const printer = new TurnPrinter({ isCommand, json: flags.json ?? false });
  home.turns.on('update', (_id, update) => printer.show(update));
  relayQuestions(home);
  const sender: Sender = {
    user_id: LOCAL_USER,
    approves: canAsk(),
    waits: false,
    mcp: true,
    caughtUp: isCommand ? drained : undefined,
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
  const key = flags.idempotencyKey;
  const sent = await (key === undefined
    ? send()
    : sendOnce(home, { user_id: LOCAL_USER, key, request: asTyped(prompt, options, flags) }, send));

  const result =
    'repeat' in sent
      ? await replay(home, sent.repeat, printer)
      : { thread_id: sent.thread_id, ...(await sent.done) };
  printer.endLine();
  for (const { name } of home.programs.running()) tell(`The run has ended, so this is stopped: ${name}`);
  if (result.error) tell(`clew: ${result.error.message}`);
  if (flags.json) printer.finishJson({ ...result, ...(!kept && { thread_id: null, session_id: null }) });
  else if (saved) tell(`Saved as ${result.thread_id}.`);
  return EXIT_CODES[result.status];
}

/** What makes two uses of a key the same request. The first changes what "last" and the thread's model stand for. */
function asTyped(prompt: Prompt, { project }: TurnOptions, flags: RunOptions) {
  const { resume, agent = 'assistant', model, effort, workspace, worktree, yes, mode } = flags;
  return { prompt, project, resume, agent, model, effort, workspace, worktree, yes, mode };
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
      await drained();
    }
    printer.show({ type: 'saved', entry });
  }
  const { status = 'interrupted', error } = entries.find((entry) => entry.type === 'turn_end') ?? {};
  return { thread_id: receipt.thread_id, session_id: receipt.session_id, status, error };
}
