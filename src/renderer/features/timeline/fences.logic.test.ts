import { expect, test } from 'vitest';
import { splitAtFences } from './fences.logic.ts';

test.for([
  ['Use ``` here', []],
  ['See\n```diff\n+a\n```\nand\n```\nb\n```', ['```diff\n+a\n```', '```\nb\n```']],
  ['````\n```\ninner\n```\n````\nafter', ['````\n```\ninner\n```\n````']],
  ['Cut short\n```js\nlet a…', ['```js\nlet a…']],
] as const)('finds the code in %j, and keeps every character', ([prompt, code]) => {
  const parts = splitAtFences(prompt);
  expect(parts.filter(({ isCode }) => isCode).map(({ text }) => text)).toEqual(code);
  expect(parts.map(({ text }) => text).join('')).toBe(prompt);
});
