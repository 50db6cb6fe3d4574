// Reading another thread so as to quote it.
import { termsOf } from '../../../shared/matching.ts';
import type { SearchHit } from '../../../shared/search.ts';
import { excerptOf, inputExcerptOf } from '../../store/picker/search/snippet.ts';
import { patternsFor } from '../../store/picker/text/message-texts.ts';
import { folderOf } from '../../store/threads/summary.ts';
import type { ThreadReader } from '../../store/threads/thread-reader.ts';
import { Masker } from '../../workspace/secrets/masker.ts';
import { checkReadable } from '../read-thread.ts';
import type { Stores } from '../stores.ts';
import { secretsInThread } from '../thread-secrets.ts';
import { noteReader } from '../excerpts.ts';
import { sourceLine } from '../owed-erasures.ts';

export type QuotingStores = Stores<'threads' | 'blobs' | 'secrets'>;

export interface Quoted {
  thread: ThreadReader;
  /** It knows the secrets of both threads. One that the user let an agent read there was not allowed here. */
  masker: Masker;
  /** Begins each quotation. */
  heading: string;
}

/** Undefined if the source is gone. */
export async function quoting<Result>(
  stores: QuotingStores,
  reader: ThreadReader,
  source: string,
  quote: (quoted: Quoted) => Result | Promise<Result>,
): Promise<Result | undefined> {
  if (!(await noteReader(stores, source, reader.id))) return undefined;
  return stores.threads.read(source, async (thread) => {
    checkReadable(thread);
    const folders = [reader, thread].flatMap(({ summary }) => folderOf(summary) ?? []);
    const known = await stores.secrets.list([...new Set(folders)]);
    const masker = Masker.of([...known, ...secretsInThread(thread, stores.blobs)]);
    return quote({ thread, masker, heading: `${sourceLine(source)} ${masker.maskCut(thread.thread.title)}` });
  });
}

/** The hits of one thread. Their snippets are made anew, as the index's may cut a secret in two. */
export function describeHits(
  { blobs }: QuotingStores,
  quoted: Quoted,
  hits: SearchHit[],
  query: string,
): string {
  const { thread, masker, heading } = quoted;
  const patternsIn = patternsFor(termsOf(query));
  const mask = (text: string) => masker.mask(text);
  const lines = hits.flatMap(({ seq, matched }) => {
    if (matched === 'title') return 'Its title matches.';
    const message = thread.isVisible(seq) ? thread.at(seq) : undefined;
    if (message?.type !== 'message') return [];
    const patterns = patternsIn(message);
    const excerpt =
      excerptOf(blobs, message, patterns, mask) ?? inputExcerptOf(blobs, thread, message, patterns, mask);
    return excerpt ? `message ${seq} · ${message.role} · ${message.at}: ${excerpt.snippet}` : [];
  });
  return lines.length === 0 ? '' : [heading, ...lines].join('\n');
}
