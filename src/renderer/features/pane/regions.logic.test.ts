import { expect, test } from 'vitest';
import { shownRegions } from './regions.logic.ts';

const ALL = { threads: true, pane: true, expanded: false };

test.each([
  [3, { ...ALL, front: 'pane' }, ['threads', 'conversation', 'pane']],
  [3, { ...ALL, expanded: true, front: 'pane' }, ['threads', 'pane']],
  [2, { ...ALL, front: 'conversation' }, ['conversation', 'pane']],
  [2, { ...ALL, front: 'threads' }, ['threads', 'conversation']],
  [2, { ...ALL, pane: false, front: 'pane' }, ['threads', 'conversation']],
  [1, { ...ALL, front: 'conversation' }, ['conversation']],
  [1, { ...ALL, front: 'pane' }, ['pane']],
  [1, { ...ALL, front: 'threads' }, ['threads']],
  [1, { ...ALL, pane: false, front: 'pane' }, ['conversation']],
  [1, { ...ALL, threads: false, front: 'threads' }, ['conversation']],
])('with room for %i regions, %o shows %o', (room, wanted, shown) => {
  expect(shownRegions(room, wanted)).toEqual(shown);
});
