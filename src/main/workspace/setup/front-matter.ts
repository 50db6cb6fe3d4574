// The front matter of a skill, a command or a rule, as people write it: often not quite YAML.
import { z } from 'zod';
import { ClewError, toOutcome } from '../../../shared/errors.ts';

const OPENING = /^---[ \t]*\n/;
const CLOSING = /^---[ \t]*(?:\n|$)/m;
const BEFORE_KEY = /^(?=[\w-]+[ \t]*:)/m;
const ENTRY = /^([\w-]+)[ \t]*:[^\S\n]*([^]*)/;
const COMMENT_LINES = /^[ \t]*#.*$/gm;
/** Begins a quotation, a list or a block. Any other value is its own text, colons and all. */
const YAML_SYNTAX = /^["'[{|>\n#]/;
/** The usual ways to write a long text. They spare a first turn the parser, which takes 0.5 ms for each skill. */
const BLOCK_OR_QUOTATION = /^[>|][-+]?[ \t]*\n([^]*)$|^"([^"\\]*)"\s*$|^'([^']*)'\s*$/;
/** Text that only looks like a list or a quotation at first, as in `[file] [line]`. */
const GOES_ON = /^(?:\[[^\]]*\]|"[^"]*"|'[^']*')[^\n]*\S/;
const BULLET = /^[ \t]*- +["']?([^"'\s][^"'\n]*)/gm;
/** A comma in braces belongs to a glob. */
const LIST_ITEM = /(?:\{[^{}]*\}|[^,])+/g;

const Strings = z.union([z.array(z.string()), z.string().transform((text) => [text])]);
const Text = Strings.transform((texts) => texts.join(' ').trim());
const Flag = Text.transform((text) => /^(?:true|yes|on|1)\b/i.test(text));
const listOf = (item: RegExp) =>
  Strings.transform((texts) => texts.flatMap((text) => text.match(item) ?? []).map((each) => each.trim()));

const Fields = z
  .object({
    name: Text,
    description: Text,
    when_to_use: Text,
    'argument-hint': Text,
    arguments: listOf(/[\w-]+/g),
    'allowed-tools': listOf(/[\w*-]+(?:\([^()]*\))?/g),
    'disable-model-invocation': Flag,
    'user-invocable': Flag,
    paths: listOf(LIST_ITEM),
  })
  .partial();
export type Fields = z.infer<typeof Fields>;

const KEYS = Object.keys(Fields.shape);

const broken = (why: string) => new ClewError('invalid', `Its front matter ${why}.`);
const folded = (value: string) => value.replace(COMMENT_LINES, '').replace(/\s+/g, ' ').trim();

/** What YAML refuses, or takes for a map, is read as its author meant it, where that is plain. */
async function valueOf(key: string, value: string): Promise<unknown> {
  if (!YAML_SYNTAX.test(value) || (key === 'argument-hint' && value.startsWith('['))) return folded(value);
  const [isText, block, double, single] = BLOCK_OR_QUOTATION.exec(value) ?? [];
  if (isText) return (block ?? double ?? single)?.replace(/\s+/g, ' ');
  const { parseDocument } = await import('yaml');
  const document = parseDocument(`value: ${value}`, { schema: 'failsafe', logLevel: 'silent' });
  // It throws for `*.ts`, which it takes for an alias.
  const parsed = await toOutcome((): unknown => document.errors.length === 0 && document.toJS());
  const valid = parsed.ok && z.object({ value: Strings }).safeParse(parsed.value).data;
  if (valid) return valid.value;
  const items = Array.from(value.matchAll(BULLET), ([, item]) => item);
  if (value.startsWith('\n') && items.length > 0) return items;
  if (value.startsWith('\n') || GOES_ON.test(value)) return folded(value);
  throw broken(`has a "${key}" that is neither text nor a list`);
}

/** Each entry is read by itself, so one that Clew has no use for can do no harm. */
export async function splitFrontMatter(
  text: string,
  wanted: readonly string[] = KEYS,
): Promise<{ fields: Fields; body: string }> {
  const opening = OPENING.exec(text)?.[0];
  if (opening === undefined) return { fields: {}, body: text.trim() };
  const rest = text.slice(opening.length);
  const closing = CLOSING.exec(rest);
  if (!closing) throw broken('has no closing ---');

  const values: Record<string, unknown> = {};
  for (const entry of rest.slice(0, closing.index).split(BEFORE_KEY)) {
    const [, key, value = ''] = ENTRY.exec(entry) ?? [];
    if (key === undefined && folded(entry) !== '') throw broken('is not a list of "key: value" lines');
    if (key !== undefined && wanted.includes(key) && value.trim() !== '')
      values[key] = await valueOf(key, value);
  }
  return { fields: Fields.parse(values), body: rest.slice(closing.index + closing[0].length).trim() };
}
