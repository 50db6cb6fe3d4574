export interface Mention {
  /** Where its `@` is. */
  start: number;
  query: string;
}

const LONGEST_QUERY = 300;

/** The `@name` that ends at the caret. An `@` inside a word, as in an address, is not one. */
export function mentionAt(text: string, caret: number): Mention | undefined {
  const before = text.slice(Math.max(0, caret - LONGEST_QUERY), caret);
  const query = /(?:^|[\s(])@([^\s@]*)$/.exec(before)?.[1];
  return query === undefined ? undefined : { start: caret - query.length - 1, query };
}

/** The quotes tell the agent where a name with spaces ends. */
export const mentionOf = (path: string): string => `@${/\s/.test(path) ? JSON.stringify(path) : path} `;

/** A space would end the mention, so a hyphen parts the words of a title. */
export const threadQuery = (query: string): string => query.replace(/^thread:/, '').replaceAll('-', ' ');

export const isNamedBy = (title: string, query: string): boolean =>
  threadQuery(query)
    .toLowerCase()
    .split(' ')
    .every((word) => title.toLowerCase().includes(word));
