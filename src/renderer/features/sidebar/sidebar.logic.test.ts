import { expect, test } from 'vitest';
import { distinguishingPath, neighbourOf, withRowsOf } from './groups.logic.ts';
import { VisitHistory } from './history.logic.ts';
import { nextNeedingUser } from './status.logic.ts';

const group = (key: string, ids: string, title = '') => ({
  key,
  threads: [...ids].map((id) => ({ id, title })),
});

test('projects of one name show as much of their path as tells them apart', () => {
  const projects = ['/work/a/app', '/play/a/app', '/work/b/app', '/a/app', 'C:\\code\\app', '/work/site'];
  expect(projects.map((project) => distinguishingPath(project, projects))).toEqual([
    'work/a',
    'play/a',
    'b',
    'a',
    'code',
    '',
  ]);
});

test('held rows stay where they are, and still say the latest', () => {
  const held = withRowsOf(
    { groups: [group('x', 'ab', 'old')] },
    { groups: [group('y', 'c'), group('x', 'b', 'new')] },
  );
  expect(held.groups).toEqual([
    { key: 'x', threads: [...group('', 'a', 'old').threads, ...group('', 'b', 'new').threads] },
  ]);
});

test('next and previous go round, and past folded groups', () => {
  const groups = [group('x', 'ab'), group('y', 'cd'), group('z', 'e')];
  const step = (direction) => (id) => neighbourOf(groups, ['y'], id, direction);
  expect([null, 'a', 'b', 'c', 'e'].map(step(1))).toEqual(['a', 'b', 'e', 'e', 'a']);
  expect([null, 'a', 'd', 'e'].map(step(-1))).toEqual(['e', 'e', 'b', 'b']);
  expect(neighbourOf([], [], null, 1)).toBeUndefined();
});

test('threads that are held up come first, and an open question hides no other thread', () => {
  const statuses = new Map(
    Object.entries({ a: 'finished', b: 'working', c: 'needs_approval', d: 'failed', e: 'needs_approval' }),
  );
  const next = (id) => nextNeedingUser([...'abcdef'], statuses, id);
  expect(['f', 'c', 'e'].map(next)).toEqual(['c', 'e', 'd']);
  expect(nextNeedingUser([...'bc'], statuses, 'c')).toBeUndefined();
  expect(nextNeedingUser(['b'], statuses, null)).toBeUndefined();
});

test('back and forward retrace the visits, without the empty thread or a deleted one', () => {
  const history = new VisitHistory();
  for (const id of ['a', 'b', null, 'b', 'c', 'd']) history.visit(id);
  history.forget('c');
  const steps = ['back', 'back', 'back', 'forward', 'forward', 'forward', 'back'];
  expect(steps.map((direction) => history.step(direction))).toEqual([
    'b',
    'a',
    undefined,
    'b',
    'd',
    undefined,
    'b',
  ]);
  history.visit('e');
  expect(history.step('forward')).toBeUndefined();
});
