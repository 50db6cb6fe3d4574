export { focusQuestion, sendAnswers } from './question-actions.ts';
export { QuestionCard } from './QuestionCard.tsx';
