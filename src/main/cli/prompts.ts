// Questions to the person at the terminal.
import { createInterface } from 'node:readline/promises';
import { describeAction } from '../../shared/approval-text.ts';
import { isOnOffer, type Approval, type Decision } from '../../shared/approval.ts';
import type { Mode } from '../../shared/prompt.ts';
import { spelledOut, tell, UsageError } from './terminal.ts';

export const canAsk = (): boolean => process.stdin.isTTY && process.stderr.isTTY;

/** Ctrl+D gives an empty answer. Ctrl+C gives none, and interrupts as it does anywhere else. */
export async function ask(question: string): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<string>((resolve, reject) => {
    terminal.on('close', () => resolve(''));
    terminal.on('SIGINT', () => {
      reject(new Error('Interrupted.'));
      terminal.close();
      process.kill(process.pid, 'SIGINT');
    });
  });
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

const MODE_OFFERS = {
  accept_edits: { word: 'edits', meaning: 'accept all edits' },
  auto: { word: 'sandbox', meaning: 'switch to Auto, where commands run in a sandbox' },
};

/** A mode is one under which the action needs no approval. */
export async function askApproval(approval: Approval): Promise<Decision | Mode> {
  const { action, why, offers } = approval;
  const { question, subject, body } = describeAction(action);
  const shown = action.kind === 'command' ? `$ ${body}` : body.replaceAll('\r\n', '\n');
  tell(spelledOut([`${question} ${subject}`.trim(), shown, why].filter(Boolean).join('\n')));
  const choices = (
    [
      ['yes', 'once', action.kind === 'plan' || action.kind === 'trust' ? 'yes' : 'once'],
      ['always', 'thread', 'always in this thread'],
      ['project', 'always', `always in this project, as ${spelledOut(offers.rules.join(', '))}`],
    ] as const
  ).flatMap(([word, choice, meaning]) =>
    isOnOffer(approval, choice) ? { word, meaning, result: { choice } } : [],
  );
  const answers = [
    ...choices,
    ...(offers.mode ? [{ ...MODE_OFFERS[offers.mode], result: offers.mode }] : []),
  ];
  const keys = answers.map(({ word, meaning }) => `${word.charAt(0)} = ${meaning}`).join(', ');
  const answer = await ask(`Allow? ${keys}, n = deny, or type a reason to deny: `);
  const given = answers.find(({ word }) => [word, word.charAt(0)].includes(answer.toLowerCase()));
  return given?.result ?? { choice: 'deny', reason: /^no?$/i.test(answer) ? '' : answer };
}
