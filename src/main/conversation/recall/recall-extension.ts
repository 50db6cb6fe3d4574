// The tools by which an agent reaches its owner's other threads: those that the user mentions, or any once allowed.
import { z } from 'zod';
import { ClewError } from '../../../shared/errors.ts';
import { Query, type SearchHit } from '../../../shared/search.ts';
import { threadMentionsIn, unescapedId } from '../../../shared/thread-mention.ts';
import type { Control } from '../../agents/gate.ts';
import { RECALL_TOOLS } from '../../agents/history/recall-tools.ts';
import { defineTool, internalPlan, type Extension } from '../../agents/tools/tool.ts';
import { unlessAborted } from '../../agents/unless-aborted.ts';
import type { ThreadReader } from '../../store/threads/thread-reader.ts';
import { checkReadable } from '../read-thread.ts';
import type { Stores } from '../stores.ts';
import { noteReader, sourceLine } from './excerpts.ts';
import { lookUpIn, MessageLookup } from '../../agents/tools/look-up.ts';
import { threadText } from './thread-text.ts';

const HITS = 20;
const HITS_PER_THREAD = 3;

export type RecallStores = Stores<'threads' | 'blobs' | 'picker'>;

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
const inline = (text: string) => ({ output: { text } });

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
        const owner = threads.exists(id) && (await threads.read(id, (other) => other.thread.user_id));
        if (owner !== thread.thread.user_id) throw gone;
        if (id !== thread.id && !isMentioned(thread, id))
          await askForHistory(control, `Read “${await threads.read(id, (other) => other.thread.title)}”`);
        if (!(await noteReader(stores, id, thread.id))) throw gone;
        return threads.read(id, async (other) => {
          checkReadable(other);
          const found = await lookUpIn(threadText(other, blobs, message ?? mention?.seq), lookup, control);
          return inline(`${sourceLine(id)} ${control.masker.mask(other.thread.title)}\n${found}`);
        });
      }),
  });

const describeHit = ({ thread_id, title, seq, role, created_at, snippet }: SearchHit) =>
  `${sourceLine(thread_id)} ${title}\nmessage ${seq} · ${role ?? 'title'} · ${created_at}: ${snippet}`;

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
        const searched = Promise.all([stores.picker.search(request), control.masker.refresh()]);
        const [{ items, next_cursor }] = await unlessAborted(searched, control.signal);
        const lines: string[] = [];
        for (const hit of items)
          if (hit.thread_id !== thread.id && (await noteReader(stores, hit.thread_id, thread.id)))
            lines.push(control.masker.mask(describeHit(hit)));
        if (next_cursor)
          lines.push(`[More follow: search again with cursor ${JSON.stringify(next_cursor)}.]`);
        return inline(lines.join('\n\n') || 'Nothing found.');
      }),
  });

/** A sender on the network gets neither: the history is that of the person at this machine. */
export const recallExtension =
  (stores: RecallStores): Extension<'thread' | 'remote'> =>
  ({ thread, remote }) =>
    Promise.resolve(remote ? {} : { tools: [readTool(stores, thread), searchTool(stores, thread)] });
