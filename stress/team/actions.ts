// What a user may ask of a thread. Each looks at the thread as it is, and gives nothing if it does not apply.
import { reviewing } from '../../src/main/conversation/review/testing/reviewing.ts';
import { listBranches } from '../../src/main/conversation/rewind/branches.ts';
import { read, shell, write } from '../../src/main/conversation/rewind/testing/work.ts';
import { standingApplies } from '../../src/main/conversation/worktree/standing-applies.ts';
import { anyAnchor } from './lines.ts';
import type { Clew, Team, Thread } from './team.ts';

export interface Scene {
  team: Team;
  thread: Thread;
  clew: Clew;
  /** The shared file that nobody else edits meanwhile. */
  file: string;
  /** Nothing else is done at the same time. */
  alone: boolean;
}

export interface Action {
  operation: string;
  request?: object;
  /** What the thread's prompts may be afterwards. They stay as they are if this is left out. */
  prompts?: string[][];
  /** The codes with which it may be refused, besides `busy`. */
  refusals?: string[];
  /** Files in which it may part the thread's lines from its turns, or true for all. */
  excuses?: string[] | true;
}

/** In the command line of all that the thread runs in that Clew. */
export const markOf = ({ team, clew, thread }: Scene) => `${team.lane.sandbox.root}/${clew.pid}/${thread.id}`;

const lineOf = ({ team, thread }: Scene) => `${thread.name} line ${team.number()}`;
const reading = ({ team, thread }: Scene, look) => team.lane.home.threads.read(thread.id, look);

function commandOf(scene: Scene): string {
  const { team, file, alone } = scene;
  const { random } = team.lane;
  const line = lineOf(scene);
  const inPlace = `sed -i '/^${anyAnchor(random)}$/a ${line}' ${file}`;
  // A command that writes back what it has read would undo whatever else came between.
  const change = random.pick([
    alone ? inPlace : `echo ${line} >> ${file}`,
    `echo ${line} > 'src/${line}.txt'`,
  ]);
  return `${change}; sleep 0.0${random.below(10)}; : ${markOf(scene)}`;
}

const programOf = (scene: Scene) => `echo started >> program.log; exec -a ${markOf(scene)} sleep 300`;

const STEPS = {
  edit(scene: Scene) {
    const old_text = anyAnchor(scene.team.lane.random);
    const input = { path: scene.file, old_text, new_text: `${old_text}\n${lineOf(scene)}` };
    return [read(scene.file), { call: 'edit', input }];
  },
  write(scene: Scene) {
    const line = lineOf(scene);
    return [write(`${line}.txt`, `${line}\n`)];
  },
  command: (scene: Scene) => [shell(commandOf(scene))],
};

function turn({ team, thread }: Scene, text: string, agent = 'assistant'): Action {
  const worktree = thread.inWorktree ? {} : undefined;
  const request = { text, agent, project: team.lane.sandbox.project, worktree };
  return { operation: 'turn', request, prompts: [[...thread.prompts, text]] };
}

const replying = (scene: Scene, steps: unknown[]) =>
  turn(
    scene,
    scene.team.task(
      scene.thread,
      steps.map((step) => () => {
        // The person saves while the model writes. During a command it would look like the command's.
        if (scene.alone && scene.team.lane.random.below(5) === 0) scene.team.personEdits();
        return [step];
      }),
    ),
  );

export const firstTurn = (scene: Scene): Action =>
  turn(scene, `${scene.team.task(scene.thread, [])}: ${scene.thread.instruction}`);

/** A turn that a kill ended before its checkpoint has none. */
const rewind = (request: object, prompts: string[][]): Action => ({
  operation: 'rewind',
  request,
  prompts,
  refusals: ['unavailable'],
});

/** The first turn stays, as it has the instruction. */
function toTurn({ team, thread: { prompts } }: Scene, scope: string) {
  const kept = 1 + team.lane.random.below(prompts.length - 1);
  return prompts.length > 1 ? rewind({ turn: kept + 1, scope }, [prompts.slice(0, kept)]) : undefined;
}

export const ACTIONS: Record<string, (scene: Scene) => Action | undefined | Promise<Action | undefined>> = {
  steps(scene) {
    const { random } = scene.team.lane;
    const steps = Array.from({ length: 1 + random.below(3) }, () => random.pick(Object.values(STEPS)));
    return replying(
      scene,
      steps.flatMap((step) => step(scene)),
    );
  },
  command: (scene) => turn(scene, commandOf(scene), 'shell'),
  program: (scene) =>
    replying(scene, [{ call: 'shell', input: { command: programOf(scene), background: true } }]),
  daemon: (scene) => turn(scene, `setsid bash -c '${programOf(scene)}' > /dev/null 2>&1 &`, 'shell'),
  fill: (scene) => replying(scene, [...STEPS.write(scene), shell('seq 2500'), 'word '.repeat(7000)]),
  summarise: () => ({ operation: 'summarise', refusals: ['unavailable'] }),

  rewind: (scene) => toTurn(scene, 'both'),
  rewindChat(scene) {
    const action = toTurn(scene, 'chat');
    return action && { ...action, excuses: true };
  },
  async rewindToStep(scene) {
    const steps = await reading(scene, (thread) => [...thread.after(0)].filter(({ step }) => step));
    const step = scene.team.lane.random.pick(steps);
    return step && rewind({ turn: step.turn, step: step.seq }, [scene.thread.prompts.slice(0, step.turn)]);
  },
  undo: ({ thread }) => (thread.canUndo ? { operation: 'undo', prompts: thread.left.slice(-1) } : undefined),
  async switchBranch(scene) {
    const hidden = (await reading(scene, listBranches)).filter(({ current }) => !current);
    const branch = scene.team.lane.random.pick(hidden);
    return branch && { ...rewind({ branch: branch.id }, [...scene.thread.left]), refusals: [] };
  },
  erase: async (scene) =>
    (await reading(scene, ({ summary }) => summary.has_rewinds)) ? { operation: 'erase' } : undefined,

  async revert({ team, thread }) {
    if (!team.folderOf(thread)) return undefined;
    const review = reviewing({ core: team.lane.home }, thread.id, 'thread');
    const own = new Set(thread.lines.values().map(({ file }) => file));
    const path = team.lane.random.pick(
      (await review.list()).files.filter((each) => own.has(each.path) && !each.doubt),
    )?.path;
    if (!path) return undefined;
    const request = { ...review.request, selections: await review.select({ [path]: true }) };
    return { operation: 'revert', request, refusals: ['conflict'], excuses: [path] };
  },
  async undoRevert(scene) {
    const move = await reading(scene, (thread) =>
      thread.before(Infinity).find(({ reason }) => reason === 'revert'),
    );
    return (
      move && {
        operation: 'undoMove',
        request: { seq: move.seq },
        refusals: ['conflict'],
        excuses: move.paths,
      }
    );
  },
  apply: ({ thread }) => (thread.inWorktree ? { operation: 'applyWorktree' } : undefined),
  undoApply: async (scene) =>
    (await reading(scene, standingApplies)).length > 0 ? { operation: 'undoApply' } : undefined,

  archive: () => ({ operation: 'archive' }),
  delete: () => ({ operation: 'delete' }),
};

/** How many times as often as the others. */
const WEIGHTS = {
  steps: 9,
  command: 3,
  fill: 4,
  rewind: 3,
  rewindToStep: 3,
  undo: 2,
  switchBranch: 4,
  revert: 2,
  undoRevert: 2,
  apply: 5,
  undoApply: 3,
};

export const KINDS = Object.keys(ACTIONS).flatMap((kind) => Array(WEIGHTS[kind] ?? 1).fill(kind));
