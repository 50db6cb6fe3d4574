import { onDemand } from '../../ui/on-demand.tsx';
import { useThread } from '../thread-view/index.ts';

const Form = onDemand(async () => (await import('./QuestionForm.tsx')).QuestionForm);

export function QuestionCard() {
  const question = useThread(({ live }) => live?.question);
  return question && <Form key={question.id} question={question} />;
}
