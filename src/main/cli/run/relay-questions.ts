// Puts a turn's approvals and questions to the person at the terminal, one at a time.
import { Serial } from '../../disk/serial.ts';
import type { Home } from '../../home/open-home.ts';
import { askQuestion } from './ask-question.ts';
import { askApproval } from '../prompts.ts';

export function relayQuestions({ turns }: Home): void {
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
