// One round: up to three threads act at once, one Clew may be killed, and then the promises are checked.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { pathsOf } from '../../src/main/conversation/rewind/testing/work.ts';
import { inRanges } from '../../src/main/store/threads/ranges.ts';
import { HEARTBEAT_MS } from '../../src/main/workspace/checkpoints/ownership/running.ts';
import { TICK_MS } from '../../src/main/workspace/git/paths.ts';
import type { SeqRanges } from '../../src/shared/log/messages.ts';
import { ACTIONS, firstTurn, KINDS, type Action, type Scene } from './actions.ts';
import { linesBy, SHARED_FILES } from './lines.ts';
import * as promises from './promises.ts';
import { Thread, type Clew, type Team } from './team.ts';

type Play = Scene & Action & { kind: string; outcome?; revision: number; visible: SeqRanges };

export interface Tally {
  /** How long each kind takes, so that a kill can land within it. */
  usualMs: Map<string, number>;
  count(what: string): void;
}

const KILL_SHARE = 0.35;
const MOST_WRITES = 14;

const summaryOf = (team: Team, { id }: Thread) => team.lane.home.threads.read(id, ({ summary }) => summary);

export async function addThread(team: Team, inWorktree: boolean): Promise<void> {
  const { home, random } = team.lane;
  const id = await home.threads.create({ user_id: 'local', agent: 'assistant' });
  const thread = new Thread(id, `thread${team.number()}`, inWorktree);
  const { request, prompts } = firstTurn({ team, thread });
  const outcome = await random.pick(team.clews).ask('turn', { id, ...request });
  expect(outcome).toMatchObject({ ok: true, value: { status: 'completed' } });
  [thread.prompts] = prompts;
  team.threads.push(thread);
  team.story.push(`${thread.name} is ${id}, in ${team.folderOf(thread)}`);
}

async function choose(team: Team): Promise<Play[]> {
  const { random } = team.lane;
  const [threads, files] = [[...team.threads], [...SHARED_FILES]];
  const draw = <T>(items: T[]) => items.splice(random.below(items.length), 1)[0];
  const count = random.pick([1, 1, 2, 3]);
  const plays: Play[] = [];
  while (plays.length < count) {
    const scene = {
      team,
      thread: draw(threads),
      clew: random.pick(team.clews),
      file: draw(files),
      alone: count === 1,
    };
    let kind: string, action: Action | undefined;
    while (!action) action = await ACTIONS[(kind = random.pick(KINDS))](scene);
    const before = await team.lane.home.threads.read(scene.thread.id, ({ summary, visibleRanges }) => ({
      revision: summary.revision,
      visible: visibleRanges,
    }));
    plays.push({ ...scene, ...action, ...before, kind });
  }
  return plays;
}

/** Resolves to the Clew that was killed, if one was: after some time, or in place of a write. */
async function perform(team: Team, plays: Play[], { usualMs }: Tally): Promise<Clew | undefined> {
  const { random } = team.lane;
  const [first] = plays;
  const victim = random.next() < KILL_SHARE ? first.clew : undefined;
  const [share, most] = [random.next(), random.below(MOST_WRITES)];
  const writes = victim && (random.below(2) === 0 || !usualMs.has(first.kind)) ? most : undefined;
  const began = performance.now();
  const asked = plays.map(async (play) => {
    const { clew, operation, thread, request, kind } = play;
    play.outcome = await clew.ask(
      operation,
      { id: thread.id, ...request },
      play === first ? writes : undefined,
    );
    if (play.outcome?.ok) usualMs.set(kind, performance.now() - began);
  });
  if (victim) {
    await Promise.race([asked[0], ...(writes === undefined ? [sleep(share * usualMs.get(first.kind))] : [])]);
    await victim.kill();
  }
  await Promise.all(asked);
  for (const { thread, kind, request, outcome, clew } of plays)
    team.story.push(
      `${plays.length > 1 ? '| ' : ''}${thread.name} ${kind} in ${clew.pid} ${JSON.stringify([request, outcome ?? 'killed'])}`,
    );
  if (victim)
    team.story.push(`${victim.pid} is killed${writes === undefined ? '' : ` after ${writes} writes`}`);
  return victim;
}

/** A Delete or an Erase that was cut short is asked for again, as a user would. */
async function finishRemoval({ team, thread, operation, outcome, visible }: Play): Promise<void> {
  const { lane } = team;
  if (outcome?.ok === false) return;
  if (operation === 'delete') {
    if (!outcome && lane.home.threads.exists(thread.id)) await lane.run('delete', { id: thread.id });
    expect(lane.home.threads.exists(thread.id)).toBe(false);
    team.threads = team.threads.filter((other) => other !== thread);
  } else if (operation === 'erase') {
    if (!outcome && (await summaryOf(team, thread)).has_rewinds) await lane.run('erase', { id: thread.id });
    thread.acknowledged = thread.acknowledged.filter(
      ({ seq, type }) => type === 'message' && inRanges(visible, seq),
    );
    for (const known of thread.lines.values()) if (!inRanges(visible, known.seq)) known.erased = true;
    thread.canUndo = false;
  }
}

/** It has happened if it was acknowledged, and not if it was refused. If it was cut short, either is right. */
async function judge(play: Play, victim: Clew | undefined): Promise<void> {
  const { team, thread, outcome, operation, refusals = [], kind } = play;
  if (!outcome) expect(play.clew, 'the Clew that died').toBe(victim);
  const error = outcome?.failure ?? outcome?.value?.error;
  if (error) expect(['busy', ...refusals], `${kind}: ${error.message}`).toContain(error.code);
  if (outcome?.ok && ['archive', 'delete'].includes(operation))
    await promises.expectNoPrograms(team, thread.id);
  if (!team.threads.includes(thread)) return;

  const prompts = await team.lane.home.threads.read(thread.id, (reader) =>
    Array.from(reader.after(0, ['user']), ({ text }) => text),
  );
  const [done, undone] = [play.prompts ?? [thread.prompts], [thread.prompts]];
  const allowed = !outcome ? [...done, ...undone] : outcome.ok ? done : undone;
  expect(allowed, `the prompts of ${thread.name}`).toContainEqual(prompts);
  const { revision } = await summaryOf(team, thread);
  const isRewind = ['rewind', 'undo'].includes(operation);
  if (isRewind && revision !== play.revision) {
    thread.left.push(thread.prompts);
    thread.canUndo = true;
    // What it would have said of the files that it kept died with it.
    const { scope, kept = [] } = outcome?.value ?? {};
    play.excuses = scope === 'both' ? pathsOf(kept) : true;
  } else if (isRewind) play.excuses = [];
  thread.prompts = prompts;

  if (['applyWorktree', 'undoApply'].includes(operation)) {
    const isApplied = operation === 'applyWorktree' && outcome?.value?.conflicts.length === 0;
    const folder = isApplied && team.folderOf(thread);
    thread.applied = folder ? [...linesBy(thread.name, folder).keys()] : [];
  }
}

export async function playRound(team: Team, tally: Tally): Promise<void> {
  const { random } = team.lane;
  if (random.below(2) === 0) team.personEdits();
  if (random.below(8) === 0) team.personCommits();
  const plays = await choose(team);
  const victim = await perform(team, plays, tally);
  team.listen();
  for (const { kind, outcome } of plays)
    tally.count(`${kind} ${!outcome ? 'cut short' : outcome.ok ? 'done' : 'refused'}`);

  if (victim) {
    tally.count('kills');
    await promises.expectNoPrograms(team, victim.pid);
    // Before any Clew has looked. A file that a restore has half moved stays as the person saves it, so those are left.
    if (random.below(2) === 0) {
      // Until then a command counts as still running, and a save as its work.
      await sleep(2 * HEARTBEAT_MS + TICK_MS);
      team.personEdits(plays.every(({ operation }) => operation === 'turn') ? undefined : []);
    }
    await team.startClew(team.clews.indexOf(victim));
  }
  for (const play of plays) await finishRemoval(play);
  if (victim) await promises.expectHealthy(team);
  for (const play of plays) await judge(play, victim);

  promises.expectInstructed(team);
  promises.expectPersonsLines(team);
  for (const thread of team.threads) {
    promises.expectLogged(team, thread);
    await promises.expectFilesAsChat(team, thread, plays.find((play) => play.thread === thread)?.excuses);
  }
  for (const { thread, outcome } of plays)
    if (!team.threads.includes(thread)) await addThread(team, thread.inWorktree);
    else if (!outcome) await promises.expectCanTakeBack(team, thread);
}

export async function endDay(team: Team, tally: Tally): Promise<void> {
  for (const clew of team.clews) {
    expect(await clew.ask('quit', {})).toMatchObject({ ok: true });
    await promises.expectNoPrograms(team, clew.pid);
  }
  team.listen();
  for (const thread of team.threads) {
    promises.expectLogged(team, thread);
    await promises.expectCanTakeBack(team, thread);
    await promises.expectFilesAsChat(team, thread);
    for (const { type } of thread.acknowledged) if (type === 'context_summary') tally.count('summaries');
  }
  for (const thread of team.threads) if (thread.inWorktree) await promises.expectCanUndoApplies(team, thread);
  promises.expectPersonsLines(team);
  await promises.expectHealthy(team);
}
