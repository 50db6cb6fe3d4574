// The one way to run a command. It starts in the foreground, and whatever of it goes on becomes a program of the thread.
import { once } from 'node:events';
import { pause, type Clock } from '../../../shared/clock.ts';
import { MIB } from '../../../shared/limits.ts';
import type { StoredOutput, ToolStatus } from '../../../shared/log/content.ts';
import { unstyled } from '../../../shared/log/styles.ts';
import type { BlobStore } from '../../store/blobs/blob-store.ts';
import type { Environment } from '../../store/settings/providers.ts';
import type { Confinement } from './confinement.ts';
import { LiveOutput, type Viewer } from './output/live-output.ts';
import { OutputLog, type StreamMasker } from './output/output-log.ts';
import { OutputStore } from './output/output-store.ts';
import type { ProgramKeeper } from './programs.ts';
import { RunningCommand } from './running-command.ts';
import { ShellProcess } from './shell-process.ts';
import { TimeLimit } from './time-limit.ts';

const OUTPUT_BYTES = 512 * MIB;
/** A command for the background is watched this long, so that one which cannot start says so at once. */
const FIRST_OUTPUT_MS = 300;
/** A helper may take a moment to follow its command. What stays longer was left running. */
const STRAGGLER_MS = 200;
/** With no process to be found, only an open pipe tells that something is left. */
const OPEN_PIPE_MS = 900;
const KEYS_CHECK_MS = 900;

export interface CommandHost {
  blobs: BlobStore;
  clock: Clock;
  env: Environment;
}

export interface Command {
  command: string;
  folder: string;
  /** For its time in the foreground. */
  timeoutSeconds?: number;
  background?: boolean;
  /** Closes the output with how the command ended, for a model to read. */
  endingInOutput?: boolean;
}

export interface CommandControl extends Viewer {
  /** Kills the command, while it is in the foreground. */
  signal: AbortSignal;
  masker: StreamMasker;
  programs: ProgramKeeper;
  sandbox?: Confinement;
  /** Resolves once the viewer has taken the output so far, or the signal has aborted. */
  caughtUp?: (signal: AbortSignal) => Promise<void>;
}

export interface CommandResult {
  /** stdout and stderr, in the order written. */
  output: StoredOutput;
  status: ToolStatus;
  /** Null if it was killed, or is still running. */
  exit_code: number | null;
  /** How it ended, unless that was with code 0. */
  ending: string | undefined;
}

type Outcome = Omit<CommandResult, 'output'> & {
  /** Set if something of it is still running: the start of a sentence that says so. */
  goesOn?: string;
};

/** Runs a command with no input, passing on its output as it comes. */
export async function runCommand(
  { blobs, clock, env }: CommandHost,
  { command, folder, timeoutSeconds, background, endingInOutput }: Command,
  control: CommandControl,
): Promise<CommandResult> {
  const { signal, masker, programs, sandbox } = control;
  signal.throwIfAborted();
  if (background) programs.checkRoom();
  const cut = new AbortController();
  const reached = () => cut.abort(`Killed at the time limit of ${timeoutSeconds} s.`);
  using limit = timeoutSeconds ? new TimeLimit(clock, timeoutSeconds * 1000, reached) : undefined;
  const onQuestion = (answered: Promise<unknown>) => limit?.holdUntil(answered);
  const process = await ShellProcess.start({ command, folder, env, clock, sandbox, onQuestion });
  const running = new RunningCommand(command, process, new OutputLog(masker), clock);

  const store = new OutputStore(blobs);
  store.stored.catch(() => cut.abort('Killed, as its output could not be stored.'));
  const live = new LiveOutput(running.log, control, clock);
  const killed = AbortSignal.any([signal, cut.signal]);
  running.reader = async (settled) => {
    live.update(settled.text);
    if (store.size > OUTPUT_BYTES) cut.abort(`Killed at the output limit of ${OUTPUT_BYTES / MIB} MiB.`);
    await store.write(settled);
    await control.caughtUp?.(killed);
  };

  try {
    const { goesOn, ...outcome } = await foreground(running, { background, cut }, control, clock);
    running.reader = undefined;
    const { screen } = running.log;
    live.end(screen.text);
    const program =
      goesOn === undefined ? undefined : await programs.keep(running, outcome.exit_code === null);
    const blocked = outcome.exit_code === null ? undefined : await running.explain();
    await store.write(screen);
    const notes = [blocked, program && `${goesOn} in the background, as program ${program}.`, outcome.ending];
    for (const note of endingInOutput ? notes : [])
      if (note) await store.write(unstyled(`${store.size > 0 ? '\n' : ''}[${note}]`));
    store.end();
    return { ...outcome, output: { ...(await store.stored), program } };
  } catch (error) {
    running.reader = undefined;
    live.end('');
    store.end();
    await process.kill();
    throw error;
  }
}

/** For a command with no call to give a result to. Even one that fails at once becomes a program. */
export async function startInBackground(
  { clock, env }: CommandHost,
  { command, folder }: Command,
  { masker, programs, sandbox }: CommandControl,
): Promise<void> {
  programs.checkRoom();
  const process = await ShellProcess.start({
    command,
    folder,
    env,
    clock,
    sandbox,
    onQuestion: () => undefined,
  });
  const running = new RunningCommand(command, process, new OutputLog(masker), clock);
  await programs.keep(running, true).catch(async (error: unknown) => {
    await process.kill();
    throw error;
  });
}

/** Resolves once the command has ended, has been killed, or is to go on in the background. */
async function foreground(
  running: RunningCommand,
  { background, cut }: { background: boolean | undefined; cut: AbortController },
  { signal, programs }: CommandControl,
  clock: Clock,
): Promise<Outcome> {
  const { process } = running;
  const leave = new AbortController();
  using _offer = programs.offerToSend(() => leave.abort('The user let it go on'));
  const cancel = background ? clock.after(FIRST_OUTPUT_MS, () => leave.abort('It is running')) : undefined;
  const interrupted = AbortSignal.any([signal, cut.signal, leave.signal]);
  const left = new AbortController();
  void cutIfWaitingForKeys(process, cut, clock, left.signal);
  const ended = await Promise.race([
    Promise.race([process.exited, running.finished.then(() => process.exited)]).then((code) => ({ code })),
    interrupted.aborted ? undefined : once(interrupted, 'abort').then(() => undefined),
  ]).finally(() => left.abort());
  cancel?.();

  if (signal.aborted || cut.signal.aborted) {
    await process.kill();
    await running.finished;
    return signal.aborted
      ? { status: 'stopped', exit_code: null, ending: 'Stopped by the user.' }
      : { status: 'error', exit_code: null, ending: String(cut.signal.reason) };
  }
  if (!ended)
    return { status: 'ok', exit_code: null, ending: undefined, goesOn: String(leave.signal.reason) };

  const { code } = ended;
  return {
    status: code === 0 ? 'ok' : 'error',
    exit_code: code,
    ending: code === 0 ? undefined : code === null ? 'Ended by a signal.' : `Exit code ${code}.`,
    goesOn: (await leavesSomething(running, clock)) ? 'It left something running' : undefined,
  };
}

async function cutIfWaitingForKeys(
  process: ShellProcess,
  cut: AbortController,
  clock: Clock,
  until: AbortSignal,
): Promise<void> {
  do await pause(clock, KEYS_CHECK_MS, until);
  while (!until.aborted && !(await process.waitsForKeys()));
  if (!until.aborted) cut.abort('Killed, as it waits for keys, and a command has no terminal.');
}

async function leavesSomething({ process, finished }: RunningCommand, clock: Clock): Promise<boolean> {
  const over = new AbortController();
  const isOver = finished.finally(() => over.abort());
  await Promise.race([isOver, pause(clock, STRAGGLER_MS, over.signal)]);
  if (!over.signal.aborted && !(await process.hasProcesses())) await pause(clock, OPEN_PIPE_MS, over.signal);
  return !over.signal.aborted;
}
