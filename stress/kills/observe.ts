// All that a user can see of a home, as plain data to compare.
import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { readWhole } from '../../src/main/store/blobs/stored-text.ts';
import { finishTranscripts } from '../../src/main/conversation/fork/transcript.ts';
import { messagesAfter } from '../../src/main/conversation/read-thread.ts';
import { settleRestores } from '../../src/main/conversation/restore-lock.ts';
import { recoverIfCrashed } from '../../src/main/conversation/turn/recover.ts';
import type { Home } from '../../src/main/home/open-home.ts';
import { expect } from 'vitest';

export interface State {
  threads: Record<string, { title: string; messages: { role: string; text: string }[] }>;
  files: Record<string, string>;
}

const filesIn = (project: string) =>
  Object.fromEntries(
    readdirSync(project, { withFileTypes: true })
      .filter(({ name }) => name !== '.git')
      .flatMap((entry) =>
        entry.isDirectory() ? readdirSync(join(project, entry.name), { withFileTypes: true }) : entry,
      )
      .map(({ parentPath, name }) => join(parentPath, name))
      .map((path) => [relative(project, path).replaceAll('\\', '/'), readFileSync(path, 'utf8')]),
  );

/** Does first what the app does when it starts, and when it opens a thread. */
export async function observe(home: Home, project: string): Promise<State> {
  await settleRestores(home);
  await finishTranscripts(home);
  const threads: State['threads'] = {};
  for (const id of home.threads.ids()) {
    await recoverIfCrashed(home, id);
    threads[id] = await home.threads.read(id, (reader) => {
      expect(reader.summary).toMatchObject({ damaged_lines: 0, turn_open: false });
      const messages = messagesAfter(reader, 0)
        .map((message) => ({ role: message.role, text: readWhole(home.blobs, message) }))
        .toArray();
      return { title: reader.thread.title, messages };
    });
  }
  const { items } = await home.picker.listReconciled({ user_id: 'local' });
  expect(
    Object.fromEntries(items.map(({ id, title, message_count }) => [id, [title, message_count]])),
  ).toEqual(
    Object.fromEntries(
      Object.entries(threads).map(([id, { title, messages }]) => [id, [title, messages.length]]),
    ),
  );
  return { threads, files: filesIn(project) };
}

/** A copy of the state, with a change. */
export function changed(state: State, change: (copy: State) => unknown): State {
  const copy = structuredClone(state);
  change(copy);
  return copy;
}

/** What was acknowledged has happened, and the step after it has happened in full or not at all. */
export function expectStep(state: State, steps: State[], done: number): void {
  if (!isDeepStrictEqual(state, steps[done + 1])) expect(state).toEqual(steps[done]);
}
