// Which of a thread's turns still have a checkpoint, and where.
import { ClewError } from '../../../shared/errors.ts';
import type { UserMessage } from '../../../shared/log/messages.ts';
import type { CheckpointRow } from '../../../shared/rewind.ts';
import { countOf, oneLine } from '../../../shared/text.ts';
import type { ThreadReader } from '../../store/threads/thread-reader.ts';
import type { Stores } from '../stores.ts';

const PROMPT_CHARACTERS = 200;

/** By the `seq` of a prompt, the root of its first attempt that is kept. */
export type KeptCheckpoints = Map<number, string>;

export const promptLine = ({ agent, text }: UserMessage): string =>
  oneLine(agent === 'shell' ? `!${text}` : text, PROMPT_CHARACTERS);

export function promptOf(thread: ThreadReader, turn: number): UserMessage {
  const prompt = thread.prompt(turn);
  if (!prompt)
    throw new ClewError(
      'invalid',
      `There is no turn ${turn}: the thread has ${countOf(thread.summary.turns, 'turn')}.`,
    );
  return prompt;
}

/** Where a root that the log names is now. After a move, the thread's relinked project tells. */
export const whereIs = (
  { checkpoints }: Stores<'checkpoints'>,
  { summary }: ThreadReader,
  root: string,
): Promise<string> => checkpoints.whereIs(root, summary.project);

export async function rootsOf(stores: Stores<'checkpoints'>, thread: ThreadReader): Promise<string[]> {
  return [
    ...new Set(await Promise.all(thread.summary.worktrees.map((root) => whereIs(stores, thread, root)))),
  ];
}

export async function keptCheckpoints(
  stores: Stores<'checkpoints'>,
  thread: ThreadReader,
): Promise<KeptCheckpoints> {
  const attempts = [];
  for (const root of await rootsOf(stores, thread))
    for (const attempt of await stores.checkpoints.list({ root, thread: thread.id }))
      attempts.push({ ...attempt, root });
  const kept: KeptCheckpoints = new Map(
    attempts.sort((a, b) => b.seq - a.seq).map(({ prompt_seq, root }) => [prompt_seq, root]),
  );
  // Messages that were delivered together share the checkpoint of the last. A map visits what is added to it.
  for (const [seq, root] of kept) {
    const earlier = thread.at(seq - 1);
    if (earlier?.type === 'message' && earlier.role === 'user' && earlier.session_id === null)
      kept.set(seq - 1, root);
  }
  return kept;
}

export const keptPrompts = (stores: Stores<'threads' | 'checkpoints'>, id: string): Promise<number[]> =>
  stores.threads.read(id, async (thread) => [...(await keptCheckpoints(stores, thread)).keys()]);

function whyNone(thread: ThreadReader, prompt: UserMessage): string {
  const event = thread
    .after(prompt.seq, ['other', 'user'])
    .find(({ type }) => type === 'checkpoint' || type === 'message');
  if (event?.type !== 'checkpoint')
    return prompt.project === null ? 'it ran with no project' : 'no checkpoint was taken for it';
  if (event.error) return `its checkpoint failed: ${event.error}`;
  return 'its checkpoint is not in this home. It was taken elsewhere, or has been removed to save space';
}

export function rootOfTurn(thread: ThreadReader, kept: KeptCheckpoints, turn: number): string {
  const prompt = promptOf(thread, turn);
  const root = kept.get(prompt.seq);
  if (root !== undefined) return root;
  throw new ClewError(
    'unavailable',
    `The files of turn ${turn} cannot be rewound: ${whyNone(thread, prompt)}. Its chat can be.`,
  );
}

/** The visible turns whose checkpoints are still kept, newest first. */
export function listCheckpoints(
  stores: Stores<'threads' | 'checkpoints'>,
  id: string,
): Promise<{ items: CheckpointRow[]; reason: string | null }> {
  return stores.threads.read(id, async (thread) => {
    const seqs = [...(await keptCheckpoints(stores, thread)).keys()].sort((a, b) => b - a);
    const items = seqs.flatMap((seq) => {
      const entry = thread.isVisible(seq) ? thread.at(seq) : undefined;
      if (entry?.type !== 'message' || entry.role !== 'user') return [];
      return { turn: entry.turn, prompt_seq: seq, prompt: promptLine(entry), created_at: entry.at };
    });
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
