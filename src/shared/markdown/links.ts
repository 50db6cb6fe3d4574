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
const ADDRESS = String.raw`<[^<>\n]{1,2000}>|(?:[^\s()]|\([^\s()]{0,200}\)){1,2000}`;
const LABELLED = new RegExp(String.raw`(!?)\[(${LABEL})\]\((${ADDRESS})( +"[^"\n]*"| +'[^'\n]*')?\)`, 'y');
const REFERENCE = /\[([^[\]\n]{1,200})\](?!:)/y;
const DEFINITION = /^ {0,3}\[([^[\]\n]{1,200})\]: +<?(https?:\/\/[^\s<>]+)/gm;
const BRACKETED = /<((?:https?:\/\/|mailto:)[^\s<>]+)>/iy;
/** It ends at punctuation outside ASCII, which no space need follow, and at a bracket that it did not open. */
const BARE =
  /(?<!\w)(?:https?:\/\/|www\.)(?:[\p{L}\p{M}\p{N}!#-'*-;=?@^_~]|\([^\s()<>]*\)|\[\w*\])+(?<![!'*,.:;?_~])/iuy;
const PATH = /^(?:file:\/\/|[a-zA-Z]:[\\/]|(?![^/\\]+:\D))(?=.*(?:[/\\#]|\.[a-z]|[a-z]file$|^[A-Z]{4}))/;

export const isWebLink = (href: string): boolean => /^(?:https?:\/\/|mailto:)/i.test(href);

export const referencesIn = (text: string): Map<string, string> =>
  new Map(Array.from(text.matchAll(DEFINITION), ([, label = '', href = '']) => [label.toLowerCase(), href]));

function labelledAt(text: string, at: number): FoundLink | undefined {
  const [source, bang, label, address = '', title] = matchAt(LABELLED, text, at) ?? [];
  const href = address.replace(/^<(.*)>$/, '$1').replaceAll('&amp;', '&');
  const isIndex = /[\w\])\\]/.test(text.charAt(at - 1));
  if (!source || !(isWebLink(href) || (PATH.test(href) && !isIndex))) return undefined;
  return { type: bang ? 'image' : 'link', source, href, label: label?.trim() && label, text: href, title };
}

/** The link that starts at `at`, if one does. A reference keeps its brackets, and its definition stays in the text. */
export function linkAt(
  text: string,
  at: number,
  references: ReadonlyMap<string, string>,
): FoundLink | undefined {
  const labelled = labelledAt(text, at);
  if (labelled) return labelled;
  const [reference, label = ''] = matchAt(REFERENCE, text, at) ?? [];
  const defined = references.get(label.toLowerCase());
  if (reference && defined) return { type: 'link', source: reference, href: defined, text: reference };
  const [source, address = source] = matchAt(BRACKETED, text, at) ?? matchAt(BARE, text, at) ?? [];
  if (!source || !address) return undefined;
  return { type: 'link', source, href: isWebLink(address) ? address : `https://${address}`, text: address };
}
