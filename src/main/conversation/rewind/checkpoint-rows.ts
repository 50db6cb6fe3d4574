// Which turns can be returned to, and what returning would change.
import { ClewError } from '../../../shared/errors.ts';
import { CHECKPOINTS_PER_WORKTREE } from '../../../shared/limits.ts';
import type { Checkpoint } from '../../../shared/log/events.ts';
import type { UserMessage } from '../../../shared/log/messages.ts';
import type { ChangeSummary, CheckpointRow, RewindPreview } from '../../../shared/rewind.ts';
import { countOf, oneLine } from '../../../shared/text.ts';
import { isFolder } from '../../disk/folders.ts';
import type { ThreadReader } from '../../store/threads/thread-reader.ts';
import type { Stores } from '../stores.ts';

const PROMPT_CHARACTERS = 200;

export interface KeptCheckpoint extends CheckpointRow {
  worktree: string;
  commit: string;
}

export function promptOf(thread: ThreadReader, turn: number): UserMessage {
  const prompt = thread.prompt(turn);
  if (!prompt)
    throw new ClewError(
      'invalid',
      `There is no turn ${turn}: the thread has ${countOf(thread.summary.turns, 'turn')}.`,
    );
  return prompt;
}

export function checkpointEventOf(thread: ThreadReader, prompt: UserMessage): Checkpoint | undefined {
  const found = thread
    .after(prompt.seq, ['other', 'user'])
    .find(({ type }) => type === 'checkpoint' || type === 'message');
  return found?.type === 'checkpoint' ? found : undefined;
}

/** Where a worktree that the log names is now: after a move, the thread's relinked project tells. */
export async function whereIs(
  { checkpoints }: Stores,
  { summary }: ThreadReader,
  worktree: string,
): Promise<string> {
  if (isFolder(worktree) || summary.project === null || !isFolder(summary.project)) return worktree;
  return (await checkpoints.findWorktree(summary.project)) ?? worktree;
}

/** The visible turns whose checkpoints are still kept, newest first. */
async function keptCheckpoints(stores: Stores, thread: ThreadReader): Promise<KeptCheckpoint[]> {
  const rows: KeptCheckpoint[] = [];
  const worktrees = await Promise.all(
    thread.summary.worktrees.map((logged) => whereIs(stores, thread, logged)),
  );
  for (const worktree of new Set(worktrees)) {
    for (const { seq, commit } of await stores.checkpoints.list({ worktree, thread: thread.id })) {
      const entry = thread.isVisible(seq) ? thread.at(seq) : undefined;
      if (entry?.type !== 'message' || entry.role !== 'user') continue;
      const prompt = oneLine(entry.agent === 'shell' ? `!${entry.text}` : entry.text, PROMPT_CHARACTERS);
      rows.push({ turn: entry.turn, prompt_seq: seq, prompt, created_at: entry.at, worktree, commit });
    }
  }
  return rows.sort((a, b) => b.turn - a.turn);
}

function whyNone(thread: ThreadReader, prompt: UserMessage): string {
  const event = checkpointEventOf(thread, prompt);
  if (event?.error) return `its checkpoint failed: ${event.error}`;
  if (event)
    return `its checkpoint is gone, as only the newest ${CHECKPOINTS_PER_WORKTREE} of a worktree are kept`;
  return prompt.project === null ? 'it ran with no project' : `${prompt.project} was not in a git repository`;
}

function pick(thread: ThreadReader, rows: KeptCheckpoint[], turn: number): KeptCheckpoint {
  const row = rows.find((candidate) => candidate.turn === turn);
  if (row) return row;
  const why = whyNone(thread, promptOf(thread, turn));
  throw new ClewError('unavailable', `The files of turn ${turn} cannot be rewound: ${why}. Its chat can be.`);
}

export const checkpointOf = async (
  stores: Stores,
  thread: ThreadReader,
  turn: number,
): Promise<KeptCheckpoint> => pick(thread, await keptCheckpoints(stores, thread), turn);

export function listCheckpoints(
  stores: Stores,
  id: string,
): Promise<{ items: CheckpointRow[]; reason: string | null }> {
  return stores.threads.read(id, async (thread) => {
    const items = (await keptCheckpoints(stores, thread)).map(({ worktree, commit, ...row }) => row);
    if (items.length > 0) return { items, reason: null };
    const last = thread.prompt(thread.summary.turns);
    return {
      items,
      reason: last
        ? `The last turn has no checkpoint: ${whyNone(thread, last)}.`
        : 'This thread has no turns yet.',
    };
  });
}

/** In the order of `turns`, with one scan of each worktree. */
export function summarizeCheckpoints(stores: Stores, id: string, turns: number[]): Promise<ChangeSummary[]> {
  return stores.threads.read(id, async (thread) => {
    const kept = await keptCheckpoints(stores, thread);
    const wanted = turns.map((turn) => pick(thread, kept, turn));
    const summaries = new Map<KeptCheckpoint | undefined, ChangeSummary>();
    for (const [worktree, rows] of Map.groupBy(wanted, (row) => row.worktree)) {
      const found = await stores.checkpoints.summaries({
        worktree,
        commits: rows.map(({ commit }) => commit),
      });
      found.forEach((summary, index) => summaries.set(rows[index], summary));
    }
    return wanted.flatMap((row) => summaries.get(row) ?? []);
  });
}

export function previewRewind(stores: Stores, id: string, turn: number): Promise<RewindPreview> {
  return stores.threads.read(id, async (thread) => {
    const kept = await keptCheckpoints(stores, thread);
    const { worktree, commit } = pick(thread, kept, turn);
    const since = kept.filter((row) => row.turn >= turn);
    const turns = since.flatMap((row) => (row.worktree === worktree ? row.prompt_seq : [])).reverse();
    const preview = await stores.checkpoints.preview({ worktree, thread: id, commit, turns });
    return { ...preview, warnings: [...preview.warnings, ...otherWorktreeWarnings(since, worktree)] };
  });
}

/** A rewind restores one worktree, that of the turn returned to. */
export async function laterWorktreeWarnings(
  stores: Stores,
  thread: ThreadReader,
  from: KeptCheckpoint,
): Promise<string[]> {
  if (thread.summary.worktrees.length < 2) return [];
  const since = (await keptCheckpoints(stores, thread)).filter(({ turn }) => turn > from.turn);
  return otherWorktreeWarnings(since, from.worktree);
}

const otherWorktreeWarnings = (rows: KeptCheckpoint[], restored: string) =>
  [...new Set(rows.map(({ worktree }) => worktree))]
    .filter((worktree) => worktree !== restored)
    .map((worktree) => `Later turns ran in ${worktree}, whose files stay as they are.`);

export function diffSinceCheckpoint(stores: Stores, id: string, turn: number, path: string): Promise<string> {
  return stores.threads.read(id, async (thread) => {
    const { worktree, commit } = await checkpointOf(stores, thread, turn);
    return stores.checkpoints.diff({ worktree, from: commit, to: null, path });
  });
}

export function diffOfTurn(stores: Stores, id: string, seq: number, path: string): Promise<string> {
  return stores.threads.read(id, async (thread) => {
    const end = thread.at(seq);
    if (end?.type !== 'turn_end' || !end.changes)
      throw new ClewError('not_found', 'That turn changed no files.');
    const { worktree, before, after } = end.changes;
    return stores.checkpoints.diff({
      worktree: await whereIs(stores, thread, worktree),
      from: before,
      to: after,
      path,
    });
  });
}
