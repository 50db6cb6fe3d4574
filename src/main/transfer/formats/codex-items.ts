// The items of OpenAI's Responses API, as Codex records them.
import { z } from 'zod';
import { parseJson } from '../../../shared/parse.ts';
import {
  compiled,
  Count,
  Flag,
  Id,
  inlineFile,
  lenient,
  listOf,
  paragraphs,
  promptParts,
  Text,
  textParts,
} from './fields.ts';
import type { Content, AttachedFile } from './format.ts';

const Piece = z.object({ type: Text, text: Text, image_url: Text, content: Text, success: Flag });
type Piece = z.infer<typeof Piece>;
const Pieces = z.union([
  z.array(Piece),
  z.string().transform((text): Piece[] => [{ text }]),
  Piece.transform((piece) => [piece]),
]);

const Item = compiled({
  type: Text,
  id: Id,
  call_id: Id,
  role: Text,
  author: Text,
  name: Text,
  content: z.unknown().optional(),
  summary: listOf(Piece),
  arguments: z.unknown().optional(),
  input: z.unknown().optional(),
  action: z.unknown().optional(),
  output: lenient(Pieces),
  tools: z.unknown().optional(),
  revised_prompt: Text,
  result: Text,
});
type Item = z.infer<typeof Item>;

/** How earlier versions wrapped a command's output. */
const CommandOutput = z.object({ output: z.string(), metadata: z.object({ exit_code: Count }) });
const EXIT_LINE = /^(?:Exit code: |Process exited with code )(-?\d+)$/m;
const EXIT_LINE_WITHIN = 200;

/** What Codex says to the model in the user's name, and does not show. */
const ADDED_CONTEXT =
  /^\s*(<(environment_context|user_instructions|skill|turn_aborted|recommended_plugins|goal_context|codex_internal_context)[ >]|# AGENTS\.md instructions|<image( name=[^>]*)?>$|<\/image>$)/;
const NOTICE = /^\s*<(user_shell_command|subagent_notification|user_action|hook_prompt)[ >]/;

const textOf = (pieces: Piece[]) => paragraphs(pieces.map(({ text, content }) => text ?? content));

export function imageAt(url: string): AttachedFile {
  const [prefix, mediaType] = /^data:([^;,]*);base64,/.exec(url) ?? [];
  return inlineFile(mediaType ?? 'image/png', prefix && url.slice(prefix.length));
}

const imagesOf = (pieces: Piece[]) =>
  pieces.flatMap(({ image_url }) => (image_url ? imageAt(image_url) : []));

function messageParts({ role, content }: Item): Content[] {
  if (role === 'assistant') return textParts('reply', textOf(Pieces.parse(content)));
  if (role !== 'user') return [];
  const pieces = Pieces.parse(content).filter(({ text }) => !ADDED_CONTEXT.test(text ?? ''));
  const text = textOf(pieces);
  return NOTICE.test(text) ? textParts('note', text) : promptParts(text, imagesOf(pieces));
}

function resultOf({ call_id, output = [], tools }: Item): Content {
  const raw = tools === undefined ? textOf(output) : JSON.stringify(tools);
  const wrapped = raw.startsWith('{"output"') ? parseJson(CommandOutput, raw) : undefined;
  const exitCode =
    wrapped?.metadata.exit_code ?? Number(EXIT_LINE.exec(raw.slice(0, EXIT_LINE_WITHIN))?.[1] ?? 0);
  const status = exitCode !== 0 || output[0]?.success === false ? 'error' : 'ok';
  return { kind: 'result', call_id, status, text: wrapped?.output ?? raw, files: imagesOf(output) };
}

export function itemParts(value: unknown): Content[] {
  const item = Item.parse(value);
  const { type = '', action, revised_prompt, result } = item;
  const otherText = () => textOf(Pieces.safeParse(item.content ?? []).data ?? []);
  if (type === 'message') return messageParts(item);
  if (type === 'reasoning') return textParts('reasoning', paragraphs([textOf(item.summary), otherText()]));
  if (type === 'agent_message')
    return textParts('note', `From ${item.author ?? 'another agent'}: ${otherText()}`);
  if (type.endsWith('_output')) return [resultOf(item)];
  if (!type.endsWith('_call')) return [];

  const call_id = item.call_id ?? item.id;
  const given = item.arguments ?? item.input ?? action ?? { prompt: revised_prompt };
  const input = typeof given === 'string' ? (parseJson(z.looseObject({}), given) ?? given) : given;
  const call: Content = { kind: 'call', call_id, name: item.name ?? type.slice(0, -'_call'.length), input };
  if (type !== 'web_search_call' && type !== 'image_generation_call') return [call];
  // These run at the provider, and no output item follows.
  const files = result ? [inlineFile('image/png', result)] : [];
  return [call, { kind: 'result', call_id, status: 'ok', text: '', files }];
}
