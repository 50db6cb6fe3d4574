// The tools by which the assistant follows its thread's background programs.
import { z } from 'zod';
import { pause, type Clock } from '../../../shared/clock.ts';
import { describeEnding } from '../../../shared/programs.ts';
import type { Program } from '../../workspace/processes/program.ts';
import type { Attempt } from '../agent.ts';
import { Denied } from '../gate.ts';
import { numberLines } from './numbered-lines.ts';
import { defineTool, internalPlan, type Extension, type Tool } from './tool.ts';

const LAST_LINES = 50;
const MOST_SECONDS = 3600;
const POLL_MS = 100;

type Needs = 'programs' | 'permissions' | 'hasQueued';

const Id = z.string().describe("The program's id");

async function stateOf(program: Program): Promise<string> {
  const { id, command, ports, ended } = await program.describe();
  const listening = ports.length > 0 ? `, and the user reaches it on localhost port ${ports.join(', ')}` : '';
  return `Program ${id} (${command}) ${ended ? describeEnding(ended) : `is running${listening}`}.`;
}

/** Lines keep their numbers when the log drops its start. */
async function page({ log }: Program, offset = -LAST_LINES, limit?: number): Promise<string> {
  const { first, lines } = log.lines();
  const next = first + lines.length;
  const from = Math.max(offset < 0 ? next + offset : offset, first);
  if (from >= next) return next === 1 ? '[No output.]' : `[No output after line ${next - 1}.]`;
  const dropped = first > 1 && from === first ? `[Lines before ${first} are no longer kept.]\n` : '';
  return dropped + (await numberLines(lines, from, limit, first));
}

function printed({ log }: Program, text: string, offset = 0): boolean {
  const { first, lines } = log.lines();
  return lines
    .slice(Math.max(offset - first, 0))
    .join('\n')
    .includes(text);
}

function programTools({ programs, permissions, hasQueued }: Pick<Attempt, Needs>, clock: Clock): Tool[] {
  const nameOf = (id: string) => programs.list().find((program) => program.id === id)?.name ?? id;

  /** Resolves to why the wait was given up, if it was. */
  async function wait(
    isOver: () => boolean,
    seconds: number,
    signal: AbortSignal,
  ): Promise<string | undefined> {
    const deadline = clock.now().getTime() + seconds * 1000;
    while (!isOver()) {
      if (clock.now().getTime() >= deadline) return `[Waited ${seconds} s.]`;
      if (hasQueued()) return '[The wait was cut short, as the user has sent a message.]';
      await pause(clock, POLL_MS, signal);
      signal.throwIfAborted();
    }
    return undefined;
  }

  const list = defineTool({
    name: 'list_programs',
    description: "List this thread's background programs, with their ports.",
    input: z.object({}),
    target: () => '',
    readOnly: true,
    plan: () =>
      internalPlan(async () => ({
        output: (await Promise.all(programs.list().map(stateOf))).join('\n') || 'There are none.',
      })),
  });

  const read = defineTool({
    name: 'read_program',
    description: `Read a background program's state and log, by default the last ${LAST_LINES} lines. It can first wait for the program.`,
    input: z.object({
      id: Id,
      offset: z.int().optional().describe('The first line, from 1; a negative number counts from the end'),
      limit: z.int().min(1).optional().describe('How many lines'),
      wait_seconds: z
        .int()
        .min(0)
        .max(MOST_SECONDS)
        .optional()
        .describe('Wait up to this long for it to end'),
      until: z
        .string()
        .min(1)
        .optional()
        .describe('Also stop waiting once the log, from `offset` on, has this exact text'),
    }),
    target: ({ id }) => nameOf(id),
    readOnly: true,
    plan: ({ id, offset, limit, until, wait_seconds: seconds = until === undefined ? 0 : 60 }) =>
      internalPlan(async ({ signal }) => {
        const program = programs.find(id);
        const isOver = () =>
          program.ending !== null || (until !== undefined && printed(program, until, offset));
        const givenUp = seconds > 0 ? await wait(isOver, seconds, signal) : undefined;
        return {
          output: [givenUp ?? [], await stateOf(program), await page(program, offset, limit)]
            .flat()
            .join('\n'),
        };
      }),
  });

  const stop = defineTool({
    name: 'stop_program',
    description: 'Stop a background program, with all that it has started.',
    input: z.object({ id: Id }),
    target: ({ id }) => nameOf(id),
    plan: ({ id }) =>
      internalPlan(async () => {
        if (permissions.mode === 'plan') throw new Denied('Plan mode can only read.');
        const program = programs.find(id);
        await program.stop('agent');
        return { output: await stateOf(program) };
      }),
  });

  return [list, read, stop];
}

export const programExtension =
  (clock: Clock): Extension<Needs | 'workspace'> =>
  (attempt) =>
    Promise.resolve(
      attempt.workspace && attempt.programs.granted ? { tools: programTools(attempt, clock) } : {},
    );
