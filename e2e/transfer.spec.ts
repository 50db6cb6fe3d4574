import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '../src/main/testing/sandbox.ts';
import {
  chatgptChat,
  claudeSession,
  claudeTurns,
  jsonl,
  time,
} from '../src/main/transfer/testing/histories.ts';
import { expect, test, type Clew } from './support/clew.ts';

const HISTORY = { '.claude/projects/kiln/s.jsonl': jsonl(claudeSession(claudeTurns(2))) };
const chats = (count: number) =>
  JSON.stringify(Array.from({ length: count }, (_, index) => chatgptChat(`c${index}`)));
const logsIn = ({ home }: Clew) =>
  existsSync(join(home, 'threads'))
    ? readdirSync(join(home, 'threads')).filter((name) => name.endsWith('.jsonl'))
    : [];

test.describe('the command line', () => {
  test('lists what it finds, imports only when told, and carries a thread to another home', async ({
    clew,
  }) => {
    writeFiles(clew.root, HISTORY);
    const listed = await clew.cli(['import']);
    expect(listed).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/Claude Code +1 conversation/),
      stderr: expect.stringContaining('--all'),
    });
    expect(logsIn(clew)).toEqual([]);

    expect(await clew.json(['import', '--all'])).toMatchObject({
      imported: 1,
      updated: 0,
      unchanged: 0,
      failed: [],
    });
    const { items } = await clew.json(['list']);
    expect(items).toMatchObject([{ title: 'Question 1', created_at: time(0), message_count: 4 }]);
    expect((await clew.cli(['export', 'last'])).stdout).toMatch(/^# Question 1\n[^]*\n\nAnswer 2\n\n$/);

    const { path } = await clew.json(['export', 'last', '-o', 'thread.zip']);
    const env = { CLEW_HOME: join(clew.root, 'other') };
    expect((await clew.cli(['import', path], { env })).stdout).toBe('1 conversation imported.\n');
    const log = `${items[0].id}.jsonl`;
    expect(readFileSync(join(env.CLEW_HOME, 'threads', log))).toEqual(
      readFileSync(join(clew.home, 'threads', log)),
    );
  });

  test('refuses by name a file that is no history', async ({ clew }) => {
    clew.write({ 'notes.txt': 'Dear diary' });
    expect(await clew.cli(['import', 'notes.txt'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('notes.txt: It holds no history'),
    });
  });

  test('after a kill midway, importing again completes the history', async ({ clew }) => {
    const count = 1200;
    clew.write({ 'conversations.json': chats(count) });
    const first = clew.start(['import', 'conversations.json']);
    await expect.poll(() => logsIn(clew).length, { intervals: [5], timeout: 30_000 }).toBeGreaterThan(0);
    if (first.child.exitCode === null) first.kill();
    await first.done;

    const kept = logsIn(clew).length;
    expect(await clew.json(['import', 'conversations.json'])).toMatchObject({
      imported: count - kept,
      updated: 0,
      unchanged: kept,
      failed: [],
    });
    expect(logsIn(clew)).toHaveLength(count);
    expect(existsSync(join(clew.home, 'threads', 'importing'))).toBe(false);
  });
});
