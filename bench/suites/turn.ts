// A whole turn, beside the real pi, Claude Code, Codex and opencode. Only Clew and opencode take snapshots.
import { count, type Context, measured, type Row, type Target } from '../harness.ts';
import { claudeCode, clew, clewThroughNode, floor, opencode, PEERS } from '../turn/agents.ts';
import { clewServing, inWindow, opencodeServing } from '../turn/interfaces.ts';
import { Player, type Timeline } from '../turn/player.ts';

const CALLS = 30;
const LONG_CALLS = 501;
const ROUNDS = 7;
const SIZES = [
  { files: 500, overAll: 1, overOpencode: 7 },
  { files: 50_000, overAll: 0.8, overOpencode: 12 },
];

type Turns = Record<string, Timeline[]>;
type Figure = (turn: Timeline) => number;

const mean = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;
const whole: Figure = (turn) => turn.whole;
const ownTime: Figure = (turn) => mean(turn.gaps);

export default async function* turn({ quick }: Context): AsyncIterable<Row> {
  for (const { files, overAll, overOpencode } of quick ? SIZES.slice(0, 1) : SIZES) {
    await using stack = new AsyncDisposableStack();
    const hire = async (agent = clew) => stack.use(await Player.create(agent, files));
    const peers = await Promise.all(PEERS.map(hire));
    const contenders = {
      cli: await hire(),
      floor: await hire(floor),
      'through Node': await hire(clewThroughNode),
      window: stack.use(await inWindow(await hire())),
      http: stack.use(await clewServing(await hire())),
      'opencode serve': stack.use(await opencodeServing(await hire(opencode))),
      ...Object.fromEntries(peers.map((peer) => [peer.agent.name, peer])),
    };
    const turns = await takeTurns(contenders, quick ? 3 : ROUNDS);

    const all = PEERS.map(({ name }) => name);
    const row = (name: string, figure: Figure, ours: string, theirs: string[], target?: Target) => {
      const figures = (of: string) => turns[of]?.map(figure) ?? [];
      const others = Object.fromEntries(theirs.map((peer) => [peer, figures(peer)]));
      // It starts a process, as only the command line does.
      const least = ours === 'cli' || figure === ownTime ? figures('floor') : undefined;
      return measured(`${name}, ${count(files)} files`, target, figures(ours), others, least);
    };
    yield row(`\`clew run\`: a turn of ${CALLS} calls`, whole, 'cli', all, { timesFaster: overAll });
    yield row('The same against snapshots', whole, 'cli', [opencode.name], { timesFaster: overOpencode });
    yield row('The same through the launcher that Node runs', whole, 'through Node', all);
    const start: Figure = (each) => each.toFirstRequest;
    yield row('Start to the first request', start, 'cli', all);
    yield row('The same against Claude Code', start, 'cli', [claudeCode.name], { within: 1.5 });
    yield row('From a reply to the next request', ownTime, 'cli', all);
    yield row('From the last reply to exit', (each) => each.afterLastReply, 'cli', all);
    yield row('The window: the same turn', whole, 'window', []);
    yield row('The window: from a reply to the next request', ownTime, 'window', all, { timesFaster: 2 });
    yield row('HTTP: the same turn', whole, 'http', ['opencode serve']);
    if (files === SIZES[0]?.files) yield flatness(await contenders.window.run(LONG_CALLS));
  }
}

/** The first round is not counted: it fills each contender's caches, and takes the first snapshot. */
async function takeTurns(contenders: Record<string, Pick<Player, 'run'>>, rounds: number): Promise<Turns> {
  const entries = Object.entries(contenders);
  const turns: Turns = {};
  for (let round = 0; round <= rounds; round++)
    for (const [name, contender] of round % 2 ? entries.toReversed() : entries) {
      const timeline = await contender.run(CALLS);
      if (round > 0) (turns[name] ??= []).push(timeline);
    }
  return turns;
}

function flatness({ gaps }: Timeline): Row {
  const name = `The window: from a reply to the next request, in the last 60 of ${LONG_CALLS} calls`;
  return measured(name, { within: 1.5 }, [mean(gaps.slice(-60))], {
    'the first 60': [mean(gaps.slice(0, 60))],
  });
}
