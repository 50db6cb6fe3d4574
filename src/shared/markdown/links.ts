// Finds links. `handlers[name](event)` is none: an address must be a web address or look like a path.

import { matchAt } from './match-at.ts';

export interface FoundLink {
  type: 'link' | 'image';
  source: string;
  href: string;
  /** Markdown. Without one, `text` is shown as it is. */
  label?: string;
  text: string;
  /** With its quotes, and the space before them. */
  title?: string;
}

const LABEL = String.raw`(?:[^[\]]|\[[^[\]]{0,200}\]){0,1000}`;
/** Only a file's whole path may hold a space. */
const SPACED_PATH = String.raw`(?:\.{0,2}|[A-Z]:)[/\\][^\n()"]{1,500}\.\w{1,8}(?::\d+)?`;
const ADDRESS = String.raw`<[^<>\n]{1,2000}>|(?:[^\s()]|\([^\s()]{0,200}\)){1,2000}|${SPACED_PATH}`;
const LABELLED = new RegExp(String.raw`(!?)\[(${LABEL})\]\((${ADDRESS})( +"[^"\n]*"| +'[^'\n]*')?\)`, 'y');
const REFERENCE = /\[([^[\]\n]{1,200})\](?!:)/y;
const LABELLED_REFERENCE = /(?<![\w\]])(!?)\[(?![\d^])([^[\]\n]{1,1000})\]\[([^[\]\n]{1,200})\]/y;
const DEFINITION = /^ {0,3}\[([^[\]\n]{1,200})\]: +<?(https?:\/\/[^\s<>]+)/gm;
const BRACKETED = /<((?:https?:\/\/|mailto:)[^\s<>]+)>/iy;
/** It ends at punctuation outside ASCII, which no space need follow, and at a bracket that it did not open. */
const BARE =
  /(?<!\w)(?:https?:\/\/|www\.)(?:[\p{L}\p{M}\p{N}!#-'*-;=?@^_~]|\([^\s()<>]*\)|\[\w*\])+(?<![!'*,.:;?_~])/iuy;
const PATH = /^(?:file:\/\/|[a-zA-Z]:[\\/]|(?![^/\\]+:\D))(?=.*(?:[/\\#]|\.[a-z]|[a-z]file$|^[A-Z]{4}))/;
/** What follows the brackets in `[a-z](\w+)` or `[x](1/2)`. */
const NO_PATH = /^\\(?!\\)|^[\d./]*\d$/;

export const isWebLink = (href: string): boolean => /^(?:https?:\/\/|mailto:)/i.test(href);

export const referencesIn = (text: string): Map<string, string> =>
  new Map(Array.from(text.matchAll(DEFINITION), ([, label = '', href = '']) => [label.toLowerCase(), href]));

function labelledAt(text: string, at: number): FoundLink | undefined {
  const [source, bang, label, address = '', title] = matchAt(LABELLED, text, at) ?? [];
  const href = address.replace(/^<(.*)>$/, '$1').replaceAll('&amp;', '&');
  const isIndex = /(?:[a-z\d\])\\]|\w_)$/i.test(text.slice(Math.max(0, at - 2), at));
  if (!source || !(isWebLink(href) || (PATH.test(href) && !NO_PATH.test(href) && !isIndex))) return undefined;
  return { type: bang ? 'image' : 'link', source, href, label: label?.trim() && label, text: href, title };
}

/** One with no label of its own, such as a citation, keeps its brackets. */
function referenceAt(
  text: string,
  at: number,
  references: ReadonlyMap<string, string>,
): FoundLink | undefined {
  const [labelled, bang, label, key = ''] = matchAt(LABELLED_REFERENCE, text, at) ?? [];
  const href = references.get(key.toLowerCase());
  if (labelled && href) return { type: bang ? 'image' : 'link', source: labelled, href, label, text: href };
  const [source, name = ''] = matchAt(REFERENCE, text, at) ?? [];
  const cited = references.get(name.toLowerCase());
  return source && cited ? { type: 'link', source, href: cited, text: source } : undefined;
}

/** The link that starts at `at`, if one does. */
export function linkAt(
  text: string,
  at: number,
  references: ReadonlyMap<string, string>,
): FoundLink | undefined {
  const labelled = labelledAt(text, at) ?? referenceAt(text, at, references);
  if (labelled) return labelled;
  const [source, address = source] = matchAt(BRACKETED, text, at) ?? matchAt(BARE, text, at) ?? [];
  if (!source || !address) return undefined;
  return { type: 'link', source, href: isWebLink(address) ? address : `https://${address}`, text: address };
}
