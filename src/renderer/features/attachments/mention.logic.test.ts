import { expect, test } from 'vitest';
import { mentionAt, mentionOf } from './mention.logic.ts';

test('a mention is the @word that ends at the caret', () => {
  expect(mentionAt('see @src/ma and more', 11)).toEqual({ start: 4, query: 'src/ma' });
  expect(mentionAt('@', 1)).toEqual({ start: 0, query: '' });
  expect(mentionAt('write to me@example', 19)).toBeUndefined();
  expect(mentionAt('see @a ', 7)).toBeUndefined();
});

test('a name with spaces is quoted', () => {
  expect([mentionOf('a/b.ts'), mentionOf('my notes.md')]).toEqual(['@a/b.ts ', '@"my notes.md" ']);
});
