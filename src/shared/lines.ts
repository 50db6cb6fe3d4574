// A text's lines without an array of them, which for a large file takes many times the memory of the text.
const JOINED_AT_ONCE = 4096;

/** As `split('\n')` gives them. */
export function* linesIn(text: string): Generator<string> {
  let start = 0;
  for (let end; (end = text.indexOf('\n', start)) !== -1; start = end + 1) yield text.slice(start, end);
  yield text.slice(start);
}

export function countLineFeeds(text: string): number {
  let count = 0;
  for (let feed = text.indexOf('\n'); feed !== -1; feed = text.indexOf('\n', feed + 1)) count++;
  return count;
}

export function mapLines(text: string, change: (line: string) => string): string {
  const joined: string[] = [];
  let batch: string[] = [];
  for (const line of linesIn(text)) {
    if (batch.length === JOINED_AT_ONCE) {
      joined.push(batch.join('\n'));
      batch = [];
    }
    batch.push(change(line));
  }
  return [...joined, batch.join('\n')].join('\n');
}
