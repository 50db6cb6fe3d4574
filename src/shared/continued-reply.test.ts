import { expect, test } from 'vitest';
import { joinReply, splitContinued, withRepliesJoined } from './continued-reply.ts';

const START = 'Here:\n```js\nconst a = 1;\nconst b';
const WHOLE = 'Here:\n```js\nconst a = 1;\nconst b = 2;\n```\nDone.';

test.for([' = 2;\n```\nDone.', '```js\n = 2;\n```\nDone.', '```js\nconst b = 2;\n```\nDone.', WHOLE])(
  'a reply that was cut inside a fence and goes on with %j is whole',
  (rest) => expect(joinReply(START, rest)).toBe(WHOLE),
);

test('a fence that follows closed code is kept', () => {
  expect(joinReply('```\na\n```\n', '```sh\nb\n```')).toBe('```\na\n```\n```sh\nb\n```');
});

test('only a reply that a retry took up is joined', () => {
  const said = (role, text, interrupted?) => ({ type: 'message', role, text, interrupted });
  const retry = [{ type: 'turn_end', status: 'failed' }, { type: 'turn_retry' }];
  const entries = [
    [said('assistant', 'left', true), said('user', 'Next')],
    [said('assistant', 'a', true), ...retry, said('assistant', 'b', true), ...retry, said('assistant', 'c')],
  ].flat();
  const texts = (shown) => [...shown].flatMap(({ text, status }) => text ?? status ?? []);
  const numbered = entries.map((entry, seq) => ({ ...entry, seq }));
  expect(texts(withRepliesJoined(numbered))).toEqual(['left', 'Next', 'abc']);
  const { shown, start } = splitContinued([...withRepliesJoined(numbered.slice(0, -1))]);
  expect([texts(shown), start]).toEqual([['left', 'Next'], 'ab']);
});
