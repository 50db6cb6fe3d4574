// A model with tools: ask, run the calls it makes, and ask again until it makes none.
import type { Clock } from '../../../shared/clock.ts';
import { ClewError } from '../../../shared/errors.ts';
import type { BlobStore } from '../../store/blobs/blob-store.ts';
import type { Agent, Attempt } from '../agent.ts';
import type { FittedExtension, Tool } from '../tools/tool.ts';
import { circumstancesOf } from './request/circumstances.ts';
import { summariseThread } from './context/context-fitter.ts';
import type { ModelDirectory } from './model-directory.ts';
import { loadModel, type Model } from './model.ts';
import { preambleParts } from './context/preamble-parts.ts';
import { RepeatedFailures, STOP_AFTER, WARN_AFTER } from './reply/repeated-failures.ts';
import { ReplyRequester } from './reply-requester.ts';
import type { Reply } from './reply/stream-reply.ts';
import { prepareCall, runCalls } from './reply/tool-calls.ts';
import { plainObjectSchema } from './request/tool-schema.ts';

const IDENTITY =
  'You are the assistant in Clew, a desktop app for working with AI agents. Be direct and brief. Write in Markdown.';

export interface AssistantHost {
  models: ModelDirectory;
  blobs: BlobStore;
  clock: Clock;
  extensions: FittedExtension[];
}

export const assistantAgent = (host: AssistantHost): Agent => ({
  async prepare(options) {
    const choice = await host.models.choose(options.model);
    return {
      model: choice.name,
      startsEarly: true,
      run: async (attempt) => answer(host, await loadModel(choice, attempt.signal), attempt),
      summarise: async (task) => summariseThread(await loadModel(choice, task.signal), task, host),
    };
  },
});

const toOffered = ({ name, description, schema }: Tool) => ({
  type: 'function' as const,
  name,
  description,
  inputSchema: plainObjectSchema(schema),
});

async function answer(host: AssistantHost, model: Model, attempt: Attempt): Promise<void> {
  const { blobs, clock } = host;
  const extensions = await Promise.all(host.extensions.map((extend) => extend(attempt, model)));
  const currentTools = async () =>
    (
      await Promise.all(extensions.map(async ({ tools = [], latestTools }) => latestTools?.() ?? tools))
    ).flat();
  // Fixed for the thread, so that every request begins alike. A later change is told with its message.
  const opening = circumstancesOf(attempt.thread.prompt(1) ?? attempt.prompt);
  const instructions = [
    IDENTITY,
    ...extensions.flatMap((extension) => extension.instructions ?? []),
    opening,
  ].join('\n\n');
  const parts = extensions.flatMap((extension) => extension.parts ?? []);
  let isFirst = true;
  const requester = new ReplyRequester(model, attempt, host, {
    instructions: instructions.toWellFormed(),
    opening,
  });
  const failures = new RepeatedFailures();
  const note = (text: string) => attempt.save({ type: 'message', role: 'system', text });

  do {
    const tools = await currentTools();
    await attempt.programs.saveEnded();
    for (const { beforeRequest } of extensions) await beforeRequest?.();
    const offered = tools.map(toOffered);
    const reply = await requester.request(offered);
    const shortfall = shortfallOf(reply);
    if (reply.calls.length > 0) await attempt.ready;
    // A call that was cut off may be missing the end of its input.
    const calls = await Promise.all(
      (shortfall ? [] : reply.calls).map((call) => prepareCall(call, tools, blobs)),
    );
    await attempt.save({
      type: 'message',
      role: 'assistant',
      text: reply.text,
      model: model.name,
      reasoning: reply.reasoning.length > 0 ? reply.reasoning : undefined,
      tool_calls: calls.length > 0 ? calls.map(({ stored }) => stored) : undefined,
      blocks: shortfall ? undefined : reply.blocks,
      request_digest: reply.digest,
      usage: model.toUsage(reply.finish.usage, clock.now()),
      preamble: isFirst ? preambleParts(instructions, parts, model.tools ? offered : []) : undefined,
      interrupted: shortfall?.interrupted,
    });
    isFirst = false;
    if (shortfall?.note) await note(shortfall.note);
    if (shortfall) throw new ClewError('provider', shortfall.failure);
    if (calls.length === 0) return;

    const { name, times } = failures.count(calls, await runCalls(calls, attempt, blobs)) ?? {
      name: '',
      times: 0,
    };
    const repeated = `The same call to ${name} has failed ${times} times`;
    if (times >= STOP_AFTER) throw new ClewError('provider', `${repeated}, so the turn was stopped.`);
    if (times === WARN_AFTER) await note(`${repeated}. Try something else, or say what is in the way.`);
  } while (!attempt.hasQueued());
}

/** Why a reply is not a whole one. */
interface Shortfall {
  failure: string;
  interrupted?: true;
  /** For the model, which would otherwise be asked the same again. */
  note?: string;
}

function shortfallOf({ finish, text, calls, lastTool }: Reply): Shortfall | undefined {
  const { unified } = finish.finishReason;
  const silent = text.trim() === '';
  if (unified === 'content-filter')
    return { failure: "The provider's content filter stopped the reply.", interrupted: true };
  if (unified !== 'length')
    return silent && calls.length === 0 ? { failure: 'The model sent an empty reply.' } : undefined;

  const cut: Shortfall = {
    failure: 'The reply reached the most that the model may write at once. Retry to have it go on.',
    interrupted: true,
  };
  if (lastTool !== undefined)
    cut.note = `The output limit cut off a call to ${lastTool}, so no call of that reply was run. Do the work in smaller calls.`;
  else if (silent)
    cut.note = 'The output limit was reached before any answer. Think less, and answer in smaller steps.';
  return cut;
}
