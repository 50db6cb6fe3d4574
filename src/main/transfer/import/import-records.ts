// Takes the conversations out of a file whose format is known.
import { z } from 'zod';
import { ClewError } from '../../../shared/errors.ts';
import { KIB } from '../../../shared/limits.ts';
import { oneLine } from '../../../shared/text.ts';
import type { ToolId } from '../../../shared/transfer.ts';
import { SideBranch, type Format, type Reader, type MessageRecord } from '../formats/format.ts';
import { verifyChecksum } from '../source/compression.ts';
import type { SourceRecord } from '../source/records.ts';
import type { SourceFile } from '../source/source-file.ts';
import { ConversationImport } from './conversation-import.ts';
import { attempt, listProblems, reportLoss } from './failures.ts';
import type { Destination } from './staged-log.ts';

type Placed = Omit<SourceRecord, 'bytes'>;

interface Conversation {
  tool: ToolId;
  file: SourceFile;
  label: string;
  reader: Reader;
  records: AsyncIterable<Placed> | Iterable<Placed>;
}

const TITLE_CHARACTERS = 80;
const Named = z.object({ title: z.string().nullish(), name: z.string().nullish() });

/** Also of a chat that does not parse, so that the user can tell which it is. */
function titleOf({ value, bytes }: SourceRecord): string {
  const named = Named.safeParse(value).data;
  const title = named
    ? (named.title ?? named.name)
    : /"(?:title|name)"\s*:\s*"((?:[^"\\]|\\.)+)"/.exec(bytes.toString('utf8', 0, KIB))?.[1];
  return title ? ` ("${oneLine(title, TITLE_CHARACTERS)}")` : '';
}

export async function importRecords(
  destination: Destination,
  format: Format,
  file: SourceFile,
  records: AsyncIterable<SourceRecord>,
): Promise<void> {
  const { tool } = format;
  if ('openSession' in format)
    return importConversation(destination, {
      tool,
      file,
      label: file.label,
      reader: await format.openSession(file),
      records,
    });

  // Each chat becomes a thread as soon as it is read, whereas a session does at its end.
  await verifyChecksum(file, destination.signal);
  for await (const record of records) {
    const label = `${file.label}, ${record.place}${titleOf(record)}`;
    await attempt(destination, label, async () => {
      if (record.problem) throw new ClewError('damaged', `It ${record.problem}.`);
      const chat = format.openChat(record.value, file);
      const messages = chat.records.map((value, index) => ({ place: `message ${index + 1}`, value }));
      await importConversation(destination, { tool, file, label, reader: chat, records: messages });
      destination.report.replaced_messages += chat.replaced ?? 0;
    });
  }
}

async function importConversation(
  destination: Destination,
  { tool, file, label, reader, records }: Conversation,
): Promise<void> {
  const { report, signal, slice } = destination;
  await using conversation = new ConversationImport(destination, tool, reader.about, file.modified);
  const problems: string[] = [];
  async function add({ place, value, problem }: Placed): Promise<void> {
    if (slice.expired) await slice.yield();
    signal.throwIfAborted();
    if (value instanceof SideBranch)
      return conversation.aside(async () => {
        for (const inner of value.records) await add({ place: `a branch at ${place}`, value: inner });
      });
    const said = problem ?? take(reader, value);
    if (typeof said === 'string') problems.push(`${place} ${said}`);
    else if (said?.parts.length) await conversation.add(said);
    else report.skipped_records++;
  }
  for await (const record of records) await add(record);
  for (const said of reader.end?.() ?? []) await conversation.add(said);
  if (conversation.isEmpty && problems.length > 0)
    throw new ClewError('damaged', `No message could be read: ${listProblems(problems)}.`);
  await conversation.end();
  reportLoss(destination, label, problems);
}

/** What the record says, or why it cannot be read. */
function take(reader: Reader, value: unknown): MessageRecord | string | undefined {
  try {
    return reader.take(value);
  } catch {
    return 'is not of the expected shape';
  }
}
