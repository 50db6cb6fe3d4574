import { resolve } from 'node:path';
import { InvalidArgumentError } from '@commander-js/extra-typings';
import { positiveInteger } from './arguments.ts';
import type { Grammar } from './grammar.ts';

/** A day begins at local midnight, and a time without an offset is local too. */
function moment(value: string): string {
  const [, day = '', time = 'T00:00'] = /^(\d{4}-\d\d-\d\d)([T ].+)?$/.exec(value) ?? [];
  const date = new Date(day + time.replace(' ', 'T'));
  // Date takes 31 February for a day in March.
  if (Number.isNaN(date.getTime()) || !new Date(day).toISOString().startsWith(day))
    throw new InvalidArgumentError('Expected a date such as 2026-03-31 or 2026-03-31T14:00.');
  return date.toISOString();
}

export const searchGrammar: Grammar = ({ command }) => {
  command('search', 'find threads by title and messages by their text, the latest first')
    .argument('<query...>', 'words that must all be there, or "a phrase" in quotes')
    .option('--limit <n>', 'at most this many hits', positiveInteger, 50)
    .option('--project <dir>', 'only turns that ran in this folder or below it', (folder) => resolve(folder))
    .option('--agent <name>', "only this agent's turns")
    .option('--since <date>', 'only messages from this day or time on', moment)
    .option('--until <date>', 'only messages before this day or time', moment)
    // So that `->` and `-rf` can be searched for. What looks like a mistyped option is still refused.
    .allowUnknownOption()
    .action(async (words, options, self) => {
      const stray = process.argv.includes('--') ? undefined : words.find((word) => /^--\w/.test(word));
      if (stray) self.error(`error: unknown option '${stray}'. To search for it, put -- before the query.`);
      await (await import('./search-command.ts')).search(words.join(' '), options);
    });
};
