// What each type of event means to the rest of Clew. A new type does not compile without its row.
import type { Attachment, BlobRef } from './content.ts';
import type { RestoredFolder, Rewind, ThreadEvent } from './events.ts';
import type { Message } from './messages.ts';

type EventType = ThreadEvent['type'];
type EventOf = { [Type in EventType]: Extract<ThreadEvent, { type: Type }> };

interface Meaning<Event> {
  /** Affects what the timeline shows, so the window holds it. */
  drawn: boolean;
  survivesErase: 'always' | 'if_visible' | 'if_prompt_visible' | 'never';
  blobs: ((event: Event) => (BlobRef | undefined)[]) | null;
}

export const blobsOfAttachment = (attachment: Attachment): BlobRef[] =>
  attachment.kind === 'file'
    ? [attachment, attachment.image, attachment.text, ...(attachment.pictures ?? [])].filter((blob) => !!blob)
    : [];

function blobsOfMessage(message: Message): (BlobRef | undefined)[] {
  switch (message.role) {
    case 'user':
      return message.attachments.flatMap(blobsOfAttachment);
    case 'assistant':
      return [
        message.full,
        message.full_styles,
        ...(message.tool_calls ?? []).map((call) => call.full_input),
      ];
    case 'tool':
      return [
        message.full,
        message.full_styles,
        message.diff?.full,
        ...(message.attachments ?? []).flatMap(blobsOfAttachment),
      ];
    case 'system':
      return [];
  }
}

export const EVENT_TYPES: { [Type in EventType]: Meaning<EventOf[Type]> } = {
  message: { drawn: true, survivesErase: 'if_visible', blobs: blobsOfMessage },
  turn_end: { drawn: true, survivesErase: 'if_visible', blobs: null },
  turn_retry: { drawn: true, survivesErase: 'if_visible', blobs: null },
  checkpoint: { drawn: true, survivesErase: 'if_visible', blobs: null },
  snapshot_failure: { drawn: true, survivesErase: 'if_visible', blobs: null },
  context_trim: { drawn: true, survivesErase: 'if_visible', blobs: null },
  context_summary: { drawn: true, survivesErase: 'if_visible', blobs: null },
  attachment_drop: { drawn: true, survivesErase: 'if_visible', blobs: null },
  agent_session: { drawn: false, survivesErase: 'if_visible', blobs: null },
  plan: { drawn: true, survivesErase: 'if_visible', blobs: null },
  expansion: {
    drawn: true,
    survivesErase: 'if_visible',
    blobs: ({ attachments = [] }) => attachments.flatMap(blobsOfAttachment),
  },
  instructions: { drawn: true, survivesErase: 'if_visible', blobs: null },
  skill_use: { drawn: false, survivesErase: 'if_visible', blobs: null },
  program_end: { drawn: true, survivesErase: 'if_prompt_visible', blobs: null },
  rewind: { drawn: true, survivesErase: 'never', blobs: null },
  move: { drawn: true, survivesErase: 'if_visible', blobs: null },
  erase: { drawn: false, survivesErase: 'never', blobs: null },
  format: { drawn: false, survivesErase: 'always', blobs: null },
  generated_title: { drawn: false, survivesErase: 'if_prompt_visible', blobs: null },
  title: { drawn: false, survivesErase: 'always', blobs: null },
  pin: { drawn: false, survivesErase: 'always', blobs: null },
  archive: { drawn: false, survivesErase: 'always', blobs: null },
  relink: { drawn: false, survivesErase: 'always', blobs: null },
  worktree: { drawn: false, survivesErase: 'always', blobs: null },
  worktree_setup: {
    drawn: true,
    survivesErase: 'if_visible',
    blobs: ({ full, full_styles }) => [full, full_styles],
  },
  import: { drawn: true, survivesErase: 'always', blobs: null },
};

export const isKnownType = (type: string): type is EventType => Object.hasOwn(EVENT_TYPES, type);

/** The hashes of the blobs that the event refers to. */
export const blobsOfEvent = <Type extends EventType>(event: EventOf[Type] & { type: Type }): string[] =>
  (EVENT_TYPES[event.type].blobs?.(event) ?? []).flatMap((blob) => blob?.hash ?? []);

export const restoredFolders = ({ files, other_files = [] }: Rewind): RestoredFolder[] =>
  files ? [files, ...other_files] : [];
