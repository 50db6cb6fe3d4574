// The tools by which an agent reaches its owner's other threads: those that the user mentions, or any once allowed.
import { z } from 'zod';
import { ClewError } from '../../../shared/errors.ts';
import { Query } from '../../../shared/search.ts';
import { threadMentionsIn, unescapedId } from '../../../shared/thread-mention.ts';
import type { Control } from '../../agents/gate.ts';
import { RECALL_TOOLS } from '../../../shared/lookup-tools.ts';
import { defineTool, internalPlan, type Extension } from '../../agents/tools/tool.ts';
import { unlessAborted } from '../../agents/unless-aborted.ts';
import type { ThreadReader } from '../../store/threads/thread-reader.ts';
import type { Stores } from '../stores.ts';
import { lookUpIn, MessageLookup } from '../../agents/tools/look-up.ts';
import { describeHits, quoting, type QuotingStores } from './quoting.ts';
import { threadText } from './thread-text.ts';

const HITS = 20;
const HITS_PER_THREAD = 3;

export type RecallStores = QuotingStores & Stores<'picker'>;

/** One answer covers both tools, as a search is of little use without reading what it finds. */
const askForHistory = (control: Control, input: string) =>
  control.require({
    kind: 'tool',
    name: 'Search and read your other threads',
    id: `mcp__clew__${RECALL_TOOLS.search}`,
    readOnly: true,
    input,
  });

/** Only the user's own words count, and not a mention in a file, a result or a reply. */
const isMentioned = (thread: ThreadReader, id: string) =>
  thread
    .before(Infinity, ['user'])
    .some(
      (entry) => entry.type === 'message' && threadMentionsIn(entry.text).some((named) => named.id === id),
    );

/** It stays in the log, where it can be erased at once. A blob would wait for a sweep. */
const inline = ({ masker }: Control, text: string) => ({ output: { text: masker.mask(text) } });

const readTool = (stores: RecallStores, thread: ThreadReader) =>
  defineTool({
    name: RECALL_TOOLS.read,
    description:
      'Search or read another thread. The user names one as @thread:ID, or one of its messages as @thread:ID#MESSAGE. Reading any other asks them first.',
    input: MessageLookup.extend({ thread: z.string().describe("The thread's ID") }),
    target: ({ thread: id, query }) => query ?? id,
    readOnly: true,
    plan: ({ thread: given, message, ...lookup }) =>
      internalPlan(async (control) => {
        const { threads, blobs } = stores;
        const [mention] = threadMentionsIn(given);
        const id = mention?.id ?? (threads.exists(given) ? given : unescapedId(given));
        const gone = new ClewError('not_found', 'There is no such thread. It may have been deleted.');
        const wanted = threads.exists(id) ? await threads.read(id, (other) => other.thread) : undefined;
        if (wanted?.user_id !== thread.thread.user_id) throw gone;
        if (id !== thread.id && !isMentioned(thread, id))
          await askForHistory(control, `Read “${wanted.title}”`);
        const found = await quoting(stores, thread, id, async ({ thread: other, masker, heading }) => {
          const text = threadText(other, blobs, message ?? mention?.seq);
          return `${heading}\n${await lookUpIn(text, lookup, { signal: control.signal, masker })}`;
        });
        if (found === undefined) throw gone;
        return inline(control, found);
      }),
  });

const searchTool = (stores: RecallStores, thread: ThreadReader) =>
  defineTool({
    name: RECALL_TOOLS.search,
    description: "Search all of the user's other threads, the latest first. It asks them first.",
    input: z.object({
      query: Query.min(1).describe('Words that must all occur, or a "quoted phrase"'),
      cursor: z.string().optional().describe('To go on from an earlier search'),
    }),
    target: ({ query }) => query,
    readOnly: true,
    plan: ({ query, cursor }) =>
      internalPlan(async (control) => {
        await askForHistory(control, `Search for: ${query}`);
        const { user_id } = thread.thread;
        const request = { query, cursor, user_id, limit: HITS, per_thread: HITS_PER_THREAD, complete: true };
        const { items, next_cursor } = await unlessAborted(stores.picker.search(request), control.signal);
        const found: (string | undefined)[] = [];
        for (const [id, hits] of Map.groupBy(items, ({ thread_id }) => thread_id)) {
          control.signal.throwIfAborted();
          if (id !== thread.id)
            found.push(
              await quoting(stores, thread, id, (quoted) => describeHits(stores, quoted, hits, query)),
            );
        }
        if (next_cursor)
          found.push(`[More follow: search again with cursor ${JSON.stringify(next_cursor)}.]`);
        return inline(control, found.filter(Boolean).join('\n\n') || 'Nothing found.');
      }),
  });

/** A sender on the network gets neither: the history is that of the person at this machine. */
export const recallExtension =
  (stores: RecallStores): Extension<'thread' | 'remote'> =>
  ({ thread, remote }) =>
    Promise.resolve(remote ? {} : { tools: [readTool(stores, thread), searchTool(stores, thread)] });
