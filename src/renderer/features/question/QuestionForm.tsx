import { MessageCircleQuestion } from 'lucide-react';
import { useId } from 'react';
import { create } from 'zustand';
import { directionOf } from '../../../shared/direction.ts';
import { ANSWER_CHARACTERS } from '../../../shared/limits.ts';
import { faultOf, isBlank, type Answer, type Question, type QuestionPart } from '../../../shared/question.ts';
import { useSubmit } from '../../bridge/useSubmit.ts';
import { Button } from '../../ui/Button.tsx';
import { Input } from '../../ui/Field.tsx';
import { Card } from '../approval/index.ts';
import { Shortcut } from '../commands/index.ts';
import { keepTypedAnswer, useThreadView } from '../thread-view/index.ts';
import { FORM_ID, sendAnswers } from './question-actions.ts';
import styles from './Question.module.css';

/** By question, so that a half-made answer is still there after a look at another thread. */
const useDrafts = create<Partial<Record<string, Answer[]>>>(() => ({}));

interface PartProps {
  part: QuestionPart;
  answer: Answer;
  onChange: (answer: Answer) => void;
}

function Part({ part, answer, onChange }: PartProps) {
  const { prompt, choices, multiple, typed } = part;
  const name = useId();
  const fault = isBlank(answer) ? undefined : faultOf(part, answer);
  const without = (place: number) => answer.chosen.filter((other) => other !== place);
  const choose = (place: number, on: boolean) =>
    onChange({ ...answer, chosen: [...(multiple ? without(place) : []), ...(on ? [place] : [])] });
  return (
    <fieldset aria-label={prompt ? undefined : 'Choices'}>
      {prompt && <legend dir={directionOf(prompt)}>{prompt}</legend>}
      {choices.map(({ label, detail }, place) => (
        <label key={place}>
          <input
            type={multiple ? 'checkbox' : 'radio'}
            name={name}
            checked={answer.chosen.includes(place)}
            onChange={(event) => choose(place, event.target.checked)}
          />
          <span>
            <bdi dir={directionOf(label)}>{label}</bdi> {detail && <small>{detail}</small>}
          </span>
        </label>
      ))}
      {typed && (
        <Input
          aria-label={choices.length > 0 ? 'Your own answer' : prompt || 'Your answer'}
          placeholder={choices.length > 0 ? 'Or type your own answer' : 'Your answer'}
          maxLength={ANSWER_CHARACTERS}
          dir={directionOf(answer.typed)}
          value={answer.typed}
          onChange={(text) => {
            // Words take the place of a single choice. One that is made after them goes with them.
            const replaces = !multiple && answer.typed === '';
            onChange({ chosen: replaces ? [] : answer.chosen, typed: text });
          }}
        />
      )}
      {fault && <p role="status">{fault}</p>}
    </fieldset>
  );
}

export function QuestionForm({ question: { id, text, parts } }: { question: Question }) {
  const view = useThreadView();
  const draft = useDrafts((drafts) => drafts[id]);
  const { error, submit } = useSubmit();
  const filled = parts.map((part, index) => ({ part, answer: draft?.[index] ?? { chosen: [], typed: '' } }));
  const answers = filled.map(({ answer }) => answer);
  const isReady =
    !filled.some(({ part, answer }) => faultOf(part, answer)) &&
    (parts.length === 0 || !answers.every(isBlank));
  const send = (given: Answer[] | null) => submit(() => sendAnswers(view, given));
  function change(next: Answer[]): void {
    useDrafts.setState({ [id]: next });
    keepTypedAnswer(view, id, next.flatMap(({ typed }) => typed || []).join('\n'));
  }
  return (
    <Card label="Question" icon={MessageCircleQuestion} question="The agent asks">
      <form
        id={FORM_ID}
        className={styles.form}
        onSubmit={(event) => {
          event.preventDefault();
          send(answers);
        }}
      >
        <div className={styles.parts}>
          <p className={styles.text} dir={directionOf(text)}>
            {text}
          </p>
          {filled.map(({ part, answer }, index) => (
            <Part
              key={index}
              part={part}
              answer={answer}
              onChange={(next) => change(answers.with(index, next))}
            />
          ))}
        </div>
        <div className={styles.actions}>
          <Button type="submit" variant="primary" disabled={!isReady}>
            {parts.length === 0 ? 'Go on' : 'Answer'}
          </Button>
          <Button onClick={() => send(null)}>Skip</Button>
          {error ? (
            <span role="alert">{error}</span>
          ) : (
            <span>
              <Shortcut id="question.answer" /> to answer by keyboard
            </span>
          )}
        </div>
      </form>
    </Card>
  );
}
