// How a message names another thread. It holds only the id, so nothing of a deleted thread stays behind in it.

export interface ThreadMention {
  id: string;
  /** One of its messages. */
  seq?: number;
}

const MENTION = /@thread:((?:[\w-]|%[\dA-F]{2})+)(?:#(\d{1,15}))?/g;

/** A log that was copied by hand may have any file name for its id. */
const escaped = (id: string) =>
  encodeURIComponent(id.toWellFormed()).replace(
    /[^\w%-]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`,
  );

/** The id as a mention spells it, or as it is. */
export function unescapedId(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export const mentionOfThread = ({ id, seq }: ThreadMention): string =>
  `@thread:${escaped(id)}${seq ? `#${seq}` : ''}`;

/** Each with where it stands in the text. */
export const threadMentionsIn = (text: string): (ThreadMention & { start: number; end: number })[] =>
  Array.from(text.matchAll(MENTION), ({ 0: whole, 1: id = '', 2: seq, index }) => ({
    id: unescapedId(id),
    seq: seq === undefined ? undefined : Number(seq),
    start: index,
    end: index + whole.length,
  }));
