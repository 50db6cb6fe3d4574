// A turn's prompt in the forms that the agent says it takes.
import type { ContentBlock } from '@agentclientprotocol/sdk';
import type { Clock } from '../../../../shared/clock.ts';
import { parseSlash } from '../../../../shared/slash.ts';
import { threadMentionsIn } from '../../../../shared/thread-mention.ts';
import type { Attempt } from '../../agent.ts';
import { expanded } from '../../history/as-sent.ts';
import { LOOK_UP_HINT } from '../../history/left-out.ts';
import { requestOf } from '../../history/thread-events.ts';
import type { AgentSetup } from './agent-setup.ts';
import { attachmentBlocks } from './attachment-blocks.ts';
import type { Connection } from '../connection.ts';
import { history, progress, type HandoverHost, type ResumePoint } from './handover.ts';

/** The request is repeated, because an agent may not have kept one that it did not finish. */
const GO_ON = '[Your work on this request was cut short. Go on from where you were.]\n\n';

/** An agent takes a prompt that begins with a slash for a command, and a remote sender has only text. */
const PLAIN_TEXT = '[The user writes:]\n';

interface PromptHost extends HandoverHost {
  clock: Clock;
  setupFor(attempt: Attempt): Promise<AgentSetup>;
}

const textBlock = (text: string): ContentBlock[] =>
  text === '' ? [] : [{ type: 'text', text: text.toWellFormed() }];

/** The point as of which the conversation holds the thread. */
function toldThrough({ thread }: Attempt, point: ResumePoint | undefined): ResumePoint | undefined {
  const entry = point?.behind === undefined ? point : thread.at(point.behind);
  return entry?.type === 'agent_session' ? entry : undefined;
}

/** `point` is where the conversation being prompted last took up a turn. `notes` are for the user too. */
export async function promptBlocks(
  host: PromptHost,
  attempt: Attempt,
  { capabilities, quirks, commands }: Connection,
  point: ResumePoint | undefined,
) {
  const { prompt } = attempt;
  const goesOn = point !== undefined && point.seq > prompt.seq;

  // The user may have dropped one before a retry.
  const drops = attempt.thread
    .after(prompt.seq, ['other'])
    .filter((entry) => entry.type === 'attachment_drop');
  const dropped = new Set(drops.map(({ hash }) => hash));
  const typed = requestOf(attempt.thread, prompt);
  const setup = await host.setupFor(attempt);
  const own = typed.some(({ slash }) => slash) ? await commands.names(host.clock) : [];
  await setup.expand(own);
  const request = typed.map((message) => expanded(attempt.thread, message));
  const text = request.map((message) => message.text).join('\n\n');
  const attachments = request
    .flatMap((message) => message.attachments)
    .filter((file) => file.kind !== 'file' || !dropped.has(file.hash));
  const takes = capabilities.promptCapabilities ?? {};
  const plain =
    quirks.dropsImages && attachments.some((file) => file.kind === 'file' && (file.image ?? file.pictures));
  const forms = { ...takes, embeddedContext: takes.embeddedContext && !plain, links: !plain };
  const attached = attachments.map((attachment) =>
    attachmentBlocks(attachment, attachments, forms, host.blobs),
  );
  const notes = attached.flatMap((each) => each.notes);
  const files = attached.flatMap((each) => each.blocks);

  const told = toldThrough(attempt, point);
  const standing = told
    ? []
    : [await setup.instructions(quirks.userInstructions), await host.memoryFor(attempt)];
  const missed = goesOn && told === point ? GO_ON : await history(host, attempt, told);
  const before = [...standing.flatMap((part) => textBlock(part ? `${part}\n\n` : '')), ...textBlock(missed)];
  // Text around an agent's own command would hide it, or pass for its arguments, so that text waits for the next message.
  if (request.length === 1 && own.includes(parseSlash(text)?.name ?? ''))
    return {
      blocks: [...textBlock(text), ...files],
      notes,
      behind: before.length > 0 ? (told?.seq ?? 0) : undefined,
    };
  const blocks = [
    ...before,
    ...textBlock(attempt.remote && text.trimStart().startsWith('/') ? PLAIN_TEXT + text : text),
    ...files,
    ...textBlock(notes.map((note) => `\n[${note}]`).join('')),
    ...textBlock(goesOn ? '' : progress(host, attempt)),
  ];
  return { blocks, notes, needsLookups: missed.includes(LOOK_UP_HINT) || threadMentionsIn(text).length > 0 };
}
