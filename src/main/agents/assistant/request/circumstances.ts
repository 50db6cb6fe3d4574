import type { UserMessage } from '../../../../shared/log/messages.ts';

function localDate(at: Date): string {
  const parts = [at.getFullYear(), at.getMonth() + 1, at.getDate()];
  return parts.map((part) => String(part).padStart(2, '0')).join('-');
}

/** The date and the branch when a message was sent. They come from the log, so a later request says the same. */
export const circumstancesOf = ({ at, branch }: UserMessage): string =>
  `The date is ${localDate(new Date(at))}.${branch === undefined ? '' : ` The git branch is ${branch}.`}`;
