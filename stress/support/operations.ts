// What a child process can be asked to do. Each calls `acknowledge` where Clew would tell a user that it is done.
import { archiveThread } from '../../src/main/conversation/archive-thread.ts';
import { deleteThread } from '../../src/main/conversation/delete-thread.ts';
import { forkThread } from '../../src/main/conversation/fork/fork.ts';
import { findThread, viewThread } from '../../src/main/conversation/read-thread.ts';
import { commit, revert, undo } from '../../src/main/conversation/review/act.ts';
import { eraseRewound } from '../../src/main/conversation/rewind/erase.ts';
import { rewindThread } from '../../src/main/conversation/rewind/rewind.ts';
import { WINDOW_SENDER } from '../../src/main/conversation/turn/sender.ts';
import { applyWorktree, undoApply } from '../../src/main/conversation/worktree/apply.ts';
import { removeWorktree } from '../../src/main/conversation/worktree/remove.ts';
import { examineHome } from '../../src/main/doctor/doctor.ts';
import type { Home } from '../../src/main/home/open-home.ts';
import { sweep } from '../../src/main/retention/sweep.ts';
import { DAY_MS } from '../../src/shared/limits.ts';

type Operation = (home: Home, input, acknowledge: (value?: unknown) => void) => Promise<unknown>;

const OPTIONS = { agent: 'assistant', model: null, effort: 'default', mode: 'allow_all' } as const;

const turn: Operation = async ({ turns }, { id, text, waits = true, ...options }) => {
  const { done } = await turns.send({
    thread_id: id,
    prompt: { text, attachments: [] },
    options: { ...OPTIONS, ...options },
    sender: { ...WINDOW_SENDER, waits },
  });
  return done;
};

/** A turn that does nothing but need its worktree. */
const inWorktree: Operation = (home, { id, project }) =>
  turn(home, { id, text: 'true', agent: 'shell', project, worktree: {} });

const BASIC = {
  turn,
  summarise: async ({ turns }, { id }) =>
    (await turns.summarise(id, { ...OPTIONS, project: null }, WINDOW_SENDER)).done,

  async append({ threads }, { id, texts }, acknowledge) {
    await using writer = await threads.write(id);
    for (const text of texts) {
      await writer.append({ type: 'message', role: 'assistant', id: 'reply', session_id: null, text });
      acknowledge();
    }
  },

  stream(home, { id, text, project, waits }, acknowledge) {
    home.turns.on('update', (_id, { type, entry }) => {
      if (type === 'saved' && entry.type === 'message') acknowledge(entry.seq);
    });
    return turn(home, { id, text, project, waits });
  },

  async rename({ threads }, { id, titles }, acknowledge) {
    for (const title of titles) acknowledge((await threads.annotate(id, { type: 'title', title })).seq);
  },

  rewind: (home, { id, scope = 'both', ...target }) => rewindThread(home, id, { ...target, scope }),
  exact: (home, { id, turn }) => rewindThread(home, id, { turn, exact: true }),
  undo: (home, { id }) => rewindThread(home, id, { undo: 'latest' }),
  erase: (home, { id }) => eraseRewound(home, id, { withForks: true }),

  async fork(home, { id }, acknowledge) {
    const { thread, transcript } = await forkThread(home, id);
    acknowledge(thread.id);
    await transcript;
  },

  archive: (home, { id }) => archiveThread(home, home.turns, id),
  quit: (home) => home.close(),
  delete: (home, { id }) => deleteThread(home, home.turns, id, { withForks: true }),
  /** All that someone who only looks would do. */
  async read(home, { query }) {
    const id = await findThread(home, 'last');
    const { page } = await viewThread(home, home.turns, id, 'end', 50);
    const { items } = await home.picker.search({ user_id: 'local', query, complete: true, limit: 10 });
    return {
      texts: page.entries.flatMap((entry) => entry.text ?? []),
      found: items.length,
      sessions: home.sessions.records(id).map(({ end_reason }) => end_reason),
      draft: (await home.drafts.draft(id)).text,
      problems: (await examineHome(home, home.paths.cache)).problems.map(({ message }) => message),
    };
  },

  commit: (home, request) => commit(home, request),
  revert: (home, request) => revert(home, request),
  undoMove: (home, { id, seq }) => undo(home, id, seq),

  makeWorktree: inWorktree,
  bringWorktreeBack: inWorktree,
  applyWorktree: (home, { id }) => applyWorktree(home, id),
  undoApply: (home, { id }) => undoApply(home, id),
  removeWorktree: (home, { id }) => removeWorktree(home, id),

  pack: async ({ checkpoints }) => ({ problems: await checkpoints.sweep() }),
  /** The first use of a format 1 store migrates it. */
  migrate: ({ checkpoints }, { root, id }) => checkpoints.list({ root, thread: id }),
  import: ({ transfer }, { path }) => transfer.import([path]),
  /** Two days on, since a new blob is spared, and so is one whose time was set back. */
  sweep(home) {
    const now = () => new Date(home.clock.now().getTime() + 2 * DAY_MS);
    return sweep({ ...home, clock: { ...home.clock, now }, env: { CLEW_THREADS_KEEP_DAYS: '30' } });
  },
} satisfies Record<string, Operation>;

/** Some trials do the same as another, from a different state. */
export const OPERATIONS = { ...BASIC, steps: BASIC.stream, evict: BASIC.pack, rescue: BASIC.delete };
