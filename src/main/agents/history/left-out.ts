// What stands for the part of a conversation that an agent is not sent, in the same words for every agent.

/** Shown without their replies, they would pass for requests that are still open. */
const PAST_PROMPTS =
  'The user wrote the messages below in earlier turns. Those turns are over, so do not carry them out again. Any rules and preferences in them still hold, unless a later message changed them.';

export const LOOK_UP_HINT = 'The transcript tool can search and read all of it.';

export interface LeftOut {
  prompts: { turn: number; text: string }[];
  summary: { text: string; through_turn: number } | undefined;
  canLookUp: boolean;
}

export function describeLeftOut({ prompts, summary, canLookUp }: LeftOut): string {
  const past = prompts.map(({ turn, text }) => `<user_message turn="${turn}">\n${text}\n</user_message>`);
  return [
    `[Earlier messages are left out to fit the context.${canLookUp ? ` ${LOOK_UP_HINT}` : ''}]`,
    ...(past.length > 0 ? [PAST_PROMPTS, ...past] : []),
    ...(summary ? [`<summary through_turn="${summary.through_turn}">\n${summary.text}\n</summary>`] : []),
  ].join('\n\n');
}
