// Clew's promises, each checked against the plain record.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { rewindThread } from '../../src/main/conversation/rewind/rewind.ts';
import { pathsOf } from '../../src/main/conversation/rewind/testing/work.ts';
import { undoApply } from '../../src/main/conversation/worktree/apply.ts';
import { standingApplies } from '../../src/main/conversation/worktree/standing-applies.ts';
import { examineHome } from '../../src/main/doctor/doctor.ts';
import { linesBy, textsIn } from './lines.ts';
import type { Team, Thread } from './team.ts';

export function expectLogged(team: Team, { id, name, acknowledged }: Thread): void {
  const gist = ({ seq, type, text }) => `${seq} ${type} ${text?.slice(0, 200)}`;
  const logged = new Set(team.lane.sandbox.events(id).map(gist));
  const missing = acknowledged.map(gist).filter((event) => !logged.has(event));
  expect(missing, `acknowledged, and not in the log of ${name}`).toEqual([]);
}

export function expectPersonsLines(team: Team): void {
  const lost = team.written.filter(({ line, file, thread }) => {
    const folder = team.folderOf(thread);
    return folder && linesBy('person', folder).get(line) !== file;
  });
  expect(
    lost.map(({ line }) => line),
    'lines of the person that are lost',
  ).toEqual([]);
}

/** The `seq` of the result of the call that wrote the line, or of the user's own command. */
function writerOf(events, line: string): number {
  const asked = events.find((event) =>
    new RegExp(`${line}\\b`).test(JSON.stringify(event.tool_calls ?? event.text)),
  );
  return asked.role === 'user'
    ? asked.seq
    : events.find(({ seq, role }) => seq > asked.seq && role === 'tool').seq;
}

/** The thread's lines are those of the steps that it shows, but in files that the user was told of or chose. */
export async function expectFilesAsChat(
  team: Team,
  thread: Thread,
  excuses: string[] | true = [],
): Promise<void> {
  const inProject = linesBy(thread.name, team.lane.sandbox.project);
  const taken = thread.applied.filter((line) => !inProject.has(line));
  expect(taken, 'applied lines that have left the project').toEqual([]);

  const folder = team.folderOf(thread);
  const present = folder && linesBy(thread.name, folder);
  for (const [line, file] of present ?? [])
    if (!thread.lines.has(line))
      thread.lines.set(line, { file, seq: writerOf(team.lane.sandbox.events(thread.id), line) });
  await team.lane.home.threads.read(thread.id, (reader) => {
    for (const [line, known] of thread.lines) {
      const shows = !known.erased && reader.isVisible(known.seq);
      if (known.excused || present?.has(line) === shows) continue;
      if (excuses === true || excuses.includes(known.file)) known.excused = true;
      else if (present) expect(present.has(line), `whether ${line} is in ${known.file}`).toBe(shows);
    }
  });
}

/** A rewind to the start takes each of its lines or names the file, **Take back too** takes the rest, and both undo. */
export async function expectCanTakeBack(team: Team, thread: Thread): Promise<void> {
  const { home } = team.lane;
  let named: string[] = [];
  for (const takesToo of [false, true]) {
    const before = team.folderOf(thread) && textsIn(team.folderOf(thread));
    const { kept } = await rewindThread(home, thread.id, { turn: 1, scope: 'both', take: named });
    named = takesToo ? [] : pathsOf(kept);
    // Erase forgets whose a line is, if someone else has changed its file since.
    const left = [...linesBy(thread.name, team.folderOf(thread))].filter(
      ([line]) => !thread.lines.get(line)?.erased,
    );
    const unnamed = left.filter(([, file]) => !named.includes(file));
    expect(unnamed, `lines that a rewind of ${thread.name} leaves`).toEqual([]);
    if (!takesToo) expectPersonsLines(team);
    await rewindThread(home, thread.id, { undo: 'latest' });
    thread.canUndo = false;
    if (before) expect(textsIn(team.folderOf(thread)), `after the undo in ${thread.name}`).toEqual(before);
    if (left.length === 0) return;
  }
}

/** Unless someone has since changed the same lines, which the undo then says. */
export async function expectCanUndoApplies(team: Team, thread: Thread): Promise<void> {
  const { home, sandbox } = team.lane;
  thread.applied = [];
  const standing = await home.threads.read(thread.id, standingApplies);
  for (let left = standing.length; left > 0; left--)
    if ((await undoApply(home, thread.id)).conflicts.length > 0) return;
  expect([...linesBy(thread.name, sandbox.project)], 'lines of Applies that cannot be undone').toEqual([]);
}

export function expectInstructed(team: Team): void {
  expect(team.forgetful, 'the ends of requests that lack the first instruction').toEqual([]);
}

/** `part` is of the mark that a command line has: a Clew's process id, or a thread's id. */
export async function expectNoPrograms(team: Team, part: string | number): Promise<void> {
  const running = () =>
    execFileSync('ps', ['-ww', '-eo', 'pid,args'], { encoding: 'utf8' })
      .split('\n')
      .filter((line) => line.includes(team.lane.sandbox.root) && new RegExp(`/${part}\\b`).test(line));
  await expect.poll(running, { message: 'programs that still run', interval: 100 }).toEqual([]);
}

export async function expectHealthy({ lane: { home } }: Team): Promise<void> {
  expect((await examineHome(home, home.paths.cache)).problems, 'what the doctor finds').toEqual([]);
  const errors = join(home.paths.logs, 'errors.jsonl');
  expect(existsSync(errors) ? readFileSync(errors, 'utf8') : '', 'the error log').toBe('');
}
