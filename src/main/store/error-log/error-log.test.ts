import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { ClewError } from '../../../shared/errors.ts';
import { expect, test } from '../../testing/home.ts';
import { filesHolding } from '../../testing/sandbox.ts';

test('an entry says what failed and where, and nothing of the message', ({ world }) => {
  const cause = Object.assign(new RangeError('sk-secret'), { code: 'EIO' });
  world.core.errors.recordIfInternal('ipc', new TypeError('No\n    at secret (secret:1:2)', { cause }));
  world.core.errors.recordIfInternal('ipc', new ClewError('not_saved', 'The disk is full.'));
  world.core.errors.record('ipc', 'a secret thrown as it is');

  const [entry, ...rest] = readFileSync(join(world.home, 'logs/errors.jsonl'), 'utf8').trimEnd().split('\n');
  expect(JSON.parse(entry)).toMatchObject({
    source: 'ipc',
    kind: 'TypeError',
    stack: expect.arrayContaining([expect.stringContaining('error-log.test.ts')]),
    cause: { kind: 'RangeError', code: 'EIO' },
  });
  expect(rest).toHaveLength(1);
  expect(filesHolding(world.home, 'secret')).toEqual([]);
});

test('the log stays small, and keeps the newest entries', ({ world }) => {
  const error = new Error('Again');
  for (let count = 1; count <= 2000; count++) world.core.errors.record(`failure ${count}`, error);
  const folder = join(world.home, 'logs');
  expect(readdirSync(folder).sort()).toEqual(['errors.jsonl', 'errors.old.jsonl']);
  for (const name of readdirSync(folder)) expect(statSync(join(folder, name)).size).toBeLessThan(270_000);
  expect(filesHolding(folder, '"failure 2000"')).toHaveLength(1);
});
