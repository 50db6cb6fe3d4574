import { expect, test } from 'vitest';
import { decide } from './permission.ts';

const ACTIONS = {
  read: { kind: 'read', path: 'a.txt' },
  edit: { kind: 'edit', path: 'a.txt', diff: '' },
  hook: { kind: 'edit', path: 'lib/.GIT/hooks/pre-commit', diff: '' },
  make: { kind: 'command', command: 'make', folder: '/' },
  typed: { kind: 'command', command: 'rm x', folder: '/', typed: true },
  mcp: { kind: 'tool', name: 'make', input: '{}' },
};
const having = (verdict, policy) =>
  Object.keys(ACTIONS).filter(
    (name) =>
      decide('tool', ACTIONS[name], { mode: 'ask', grants: [], tools: [], attended: true, ...policy }) ===
      verdict,
  );

test.each([
  [{}, ['edit', 'hook', 'make', 'mcp']],
  [{ mode: 'accept_edits' }, ['hook', 'make', 'mcp']],
  [{ mode: 'allow_all' }, []],
  [{ grants: [{ kind: 'command', target: 'make' }] }, ['edit', 'hook', 'mcp']],
  [{ grants: [{ kind: 'edit', target: 'a.txt' }] }, ['edit', 'hook', 'make', 'mcp']],
  [{ tools: ['tool'] }, ['hook']],
])('under %j it asks about %j, and denies those if nobody is there', (policy, asked) => {
  expect([having('ask', policy), having('deny', policy)]).toEqual([asked, []]);
  expect(having('deny', { ...policy, attended: false })).toEqual(asked);
});
