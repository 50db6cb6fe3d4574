import { expect, test } from 'vitest';
import { groupsOf, linesChangedIn, summaryOf } from './runs.logic.ts';

const call = (name, target, fields = {}) => ({
  type: 'message',
  role: 'tool',
  status: 'ok',
  name,
  target,
  ...fields,
});
const reply = (text) => ({ type: 'message', role: 'assistant', text, tool_calls: [{}] });

test('words, and whatever did not end well or still runs, stand between runs', () => {
  const [ok, wordless] = [call('read', 'a'), reply('\n')];
  const apart = [
    reply('Now the tests.'),
    ...['error', 'denied', 'stopped', 'unknown'].map((status) => call('shell', 'make', { status })),
    call('shell', 'serve', { program: 'p1' }),
    call('ask_user', 'Which?'),
  ];
  for (const entry of apart)
    expect(groupsOf([ok, wordless, ok, entry, ok])).toEqual([[ok, wordless, ok], [entry], [ok]]);
});

test('a run’s line counts each file once, whatever its agent calls the tools', () => {
  const reads = [call('read', 'a.ts'), call('read', 'a.ts:40'), call('Read', 'b.ts')];
  const edits = [call('edit', 'a.ts, c.ts'), call('Write', 'c.ts'), call('apply_patch', 'd.ts')];
  const commands = [call('shell', 'make'), call('Bash', 'make')];
  expect(summaryOf([...commands, ...edits, ...reads])).toBe('Read 2 files, edited 3, ran 2 commands');
  expect(summaryOf([edits[1], call('grep', 'x'), call('mcp__db__query', '')])).toBe(
    'Edited 1 file, searched once, made 1 other call',
  );
});

test('a run adds up its lines, unless a diff’s are unknown', () => {
  const short = call('edit', 'a', {
    diff: { text: '--- a/a\n+++ b/a\n@@ -1,2 +1,2 @@\n--- x\n+++ y\n+z\n same\n' },
  });
  const long = call('write', 'b', { diff: { text: '', full: {} } });
  expect(linesChangedIn([short, { ...long, lines: { added: 900, deleted: 0 } }])).toEqual({
    added: 902,
    deleted: 1,
  });
  expect(linesChangedIn([short, long])).toBeUndefined();
});
