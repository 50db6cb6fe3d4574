import { expect, test } from 'vitest';
import {
  asTyped,
  EMPTY_DRAFT,
  isSendable,
  joinDrafts,
  resolveOptions,
  toRequest,
  withReturned,
  withTakenUp,
} from './draft.logic.ts';

const settings = { agent: 'assistant', effort: 'low', mode: 'ask' };
const options = resolveOptions({}, null, settings, '/recent');
const typed = (text, attachments = []) => ({ text, attachments });

test('only a leading ! makes a command', () => {
  expect(toRequest(typed('! ls -l'), options)).toMatchObject({
    prompt: { text: 'ls -l' },
    options: { agent: 'shell' },
  });
  expect(toRequest(typed('rm -r build!'), options).options.agent).toBe('assistant');
  expect(resolveOptions({ agent: 'shell' }, null, settings, undefined).agent).toBe('assistant');
});

test('recalled prose that starts with ! is still prose', () => {
  const text = asTyped({ text: '!important', agent: 'assistant' });
  expect(toRequest(typed(text), options).options.agent).toBe('assistant');
});

test('blank text and a bare ! are not sent, but an attachment alone is', () => {
  expect([typed(' \n'), typed('! '), typed('', [{}])].map(isSendable)).toEqual([false, false, true]);
});

test('prompts that come back are never joined, and none is lost', () => {
  const folder = { kind: 'folder', name: 'a', path: '/a' };
  const [first, second, third] = [typed('!ls', [folder]), typed('!pwd'), typed('why?')];
  const stopped = [first, second, second].reduce(withReturned, EMPTY_DRAFT);
  expect(stopped).toEqual({ ...first, options: {}, unsent: [second] });
  expect(withTakenUp(stopped, third)).toMatchObject({ ...third, unsent: [second, first] });
  expect(withTakenUp(stopped, second)).toMatchObject({ ...second, unsent: [first] });
  expect(joinDrafts(stopped, { ...EMPTY_DRAFT, ...third })).toEqual(withTakenUp(stopped, third));
  expect(joinDrafts(stopped, EMPTY_DRAFT)).toEqual(stopped);
});

test('options come from the draft, then the thread, then the defaults', () => {
  const thread = { model: 'a/b', project: null };
  expect(options).toEqual({
    agent: 'assistant',
    model: null,
    effort: 'low',
    mode: 'ask',
    project: '/recent',
  });
  expect(resolveOptions({}, thread, settings, '/recent')).toMatchObject(thread);
  expect(resolveOptions({ model: null, project: '/p' }, thread, settings, '/recent')).toMatchObject({
    model: null,
    project: '/p',
  });
});
