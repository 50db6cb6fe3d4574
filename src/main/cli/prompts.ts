// Questions to the person at the terminal.
import { createInterface } from 'node:readline/promises';
import { isRepeatable, type Approval, type Decision, type Effect } from '../../shared/approval.ts';
import { spelledOut, tell, UsageError } from './terminal.ts';

export const canAsk = (): boolean => process.stdin.isTTY && process.stderr.isTTY;

/** Ctrl+C and Ctrl+D give an empty answer; Ctrl+C also interrupts, as it does anywhere else. */
export async function ask(question: string): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  terminal.on('SIGINT', () => {
    terminal.close();
    process.kill(process.pid, 'SIGINT');
  });
  const closed = new Promise<string>((resolve) => terminal.on('close', () => resolve('')));
  try {
    return (await Promise.race([terminal.question(question).catch(() => ''), closed])).trim();
  } finally {
    terminal.close();
  }
}

/** Goes ahead with `--yes`, or on a yes at the terminal. */
export async function confirm(question: string, yes: boolean | undefined): Promise<void> {
  if (yes) return;
  if (!canAsk()) throw new UsageError(`${question} Pass --yes to confirm.`);
  if (!/^y(es)?$/i.test(await ask(`${spelledOut(question)} [y/N] `))) throw new Error('Nothing was changed.');
}

function describe(action: Effect): string {
  if (action.kind === 'edit') return action.diff.replaceAll('\r\n', '\n');
  if (action.kind === 'plan') return action.text;
  return action.kind === 'command'
    ? `In ${action.folder}:\n$ ${action.command}`
    : `${action.name}\n${action.input}`;
}

export async function askApproval({ action }: Approval): Promise<Decision> {
  tell(spelledOut(describe(action)));
  const always = isRepeatable(action) ? ', a = always in this thread' : '';
  const answer = await ask(`Allow? y = once${always}, n = deny, or type a reason to deny: `);
  if (/^y(es)?$/i.test(answer)) return { choice: 'once' };
  if (always && /^a(lways)?$/i.test(answer)) return { choice: 'thread' };
  return { choice: 'deny', reason: /^no?$/i.test(answer) ? '' : answer };
}
