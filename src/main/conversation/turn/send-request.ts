// What is given to send a message, and what comes back.
import { ClewError } from '../../../shared/errors.ts';
import { MIB, PROMPT_BYTES } from '../../../shared/limits.ts';
import type { UserMessage } from '../../../shared/log/messages.ts';
import type { Prompt, TurnOptions } from '../../../shared/prompt.ts';
import type { ThreadReader } from '../../store/threads/thread-reader.ts';
import type { Sender, TurnResult } from './sender.ts';
import type { NamedPrompt } from './thread-run.ts';

export interface SendRequest {
  /** Null starts a thread. */
  thread_id: string | null;
  prompt: Prompt;
  options: TurnOptions;
  sender: Sender;
  message_id?: string;
  run_id?: string;
  /** Messages to store just before the prompt, which the same turn answers. */
  preceding?: NamedPrompt[];
  /** Called once the thread is locked, before anything is stored. It refuses the message by throwing. */
  check?: (thread: ThreadReader) => void;
  /** Called once the prompt is stored. The agent starts only when it resolves. */
  accepted?: (threadId: string, prompt: UserMessage) => Promise<void>;
}

export interface Sent {
  thread_id: string;
  queued: boolean;
  /** The result of the turn, or of the last of those queued behind it. */
  done: Promise<TurnResult>;
}

export function checkPrompt({ text, attachments }: Prompt): void {
  if (text.trim() === '' && attachments.length === 0) throw new ClewError('invalid', 'The message is empty.');
  if (Buffer.byteLength(text) > PROMPT_BYTES) {
    throw new ClewError(
      'too_large',
      `A message holds at most ${PROMPT_BYTES / MIB} MiB. Attach it as a file.`,
    );
  }
}
