// An action may hold a secret: in the lines around an edit, or as an external agent sees its own output unmasked.
import { targetOf, type Action, type Approval } from '../../../../shared/approval.ts';
import { sha256 } from '../../../disk/sha256.ts';
import type { Masker } from '../../../workspace/secrets/masker.ts';

type Question = Omit<Approval, 'id'>;

export function recordedTarget(action: Action, masker: Masker): { target: string; digest?: string } {
  const whole = targetOf(action);
  const target = masker.mask(whole);
  return target === whole ? { target } : { target, digest: sha256(whole) };
}

/** A rule that holds a secret is not offered, as saving it would store that. */
export function shownQuestion(question: Question, masker: Masker): Question {
  const { action, offers } = question;
  const rules = offers.rules.every((rule) => masker.mask(rule) === rule) ? offers.rules : [];
  return { ...question, action: shownAction(action, masker), offers: { ...offers, rules } };
}

function shownAction(action: Action, masker: Masker): Action {
  switch (action.kind) {
    case 'command':
      return { ...action, command: masker.maskWords(action.command) };
    case 'edit':
      return { ...action, diff: masker.maskWords(action.diff) };
    case 'tool':
      return { ...action, name: masker.maskWords(action.name), input: masker.maskWords(action.input) };
    case 'plan':
      return { ...action, text: masker.maskWords(action.text) };
    default:
      return action;
  }
}
