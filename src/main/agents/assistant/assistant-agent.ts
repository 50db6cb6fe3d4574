// A model with tools: ask, run the calls it makes, and ask again until it makes none.
import type { Clock } from '../../../shared/clock.ts';
import { ClewError } from '../../../shared/errors.ts';
import type { BlobStore } from '../../store/blobs/blob-store.ts';
import type { Agent, Attempt } from '../agent.ts';
import type { Extension } from '../tools/tool.ts';
import { ReplyRequester } from './reply-requester.ts';
import type { ModelDirectory } from './model-directory.ts';
import { loadModel, type Model } from './model.ts';
import type { Reply } from './stream-reply.ts';
import { prepareCall, runCalls } from './tool-calls.ts';

const IDENTITY =
  'You are the assistant in Clew, a desktop app for working with AI agents. Be direct and brief. Write in Markdown.';

export interface AssistantHost {
  models: ModelDirectory;
  blobs: BlobStore;
  clock: Clock;
  extensions: Extension[];
}

export const assistantAgent = (host: AssistantHost): Agent => ({
  async prepare(options) {
    const choice = await host.models.choose(options.model);
    return { model: choice.name, run: async (attempt) => answer(host, await loadModel(choice), attempt) };
  },
});

async function answer(host: AssistantHost, model: Model, attempt: Attempt): Promise<void> {
  const { blobs, clock } = host;
  const extensions = await Promise.all(host.extensions.map((extend) => extend(attempt)));
  const tools = extensions.flatMap((extension) => extension.tools ?? []);
  const instructions = [IDENTITY, ...extensions.flatMap((extension) => extension.instructions ?? [])].join(
    '\n\n',
  );
  const offered = tools.map(({ name, description, schema }) => ({
    type: 'function' as const,
    name,
    description,
    inputSchema: schema,
  }));
  const requester = new ReplyRequester(model, attempt, host, instructions.toWellFormed(), offered);

  do {
    const reply = await requester.request();
    const shortfall = shortfallOf(reply);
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
      usage: model.toUsage(reply.finish.usage, clock.now()),
      interrupted: shortfall ? true : undefined,
    });
    if (shortfall) throw new ClewError('provider', shortfall);
    if (calls.length === 0) return;
    await runCalls(calls, attempt, blobs);
  } while (!attempt.hasQueued());
}

function shortfallOf({ finish }: Reply): string | undefined {
  const { unified } = finish.finishReason;
  if (unified === 'length')
    return 'The reply reached the most that the model may write at once. Retry to have it go on.';
  return unified === 'content-filter' ? "The provider's content filter stopped the reply." : undefined;
}
