// pi's session files, and pi's own code for reading them.
import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { inBatches } from '../../src/main/disk/atomic-write.ts';
import { exchanges, type Shape } from './history.ts';
import { IMAGE, timeOf } from './write-clew.ts';

interface PiMessage {
  content: { type: string; text?: string }[];
}

interface SessionManager {
  open(path: string): { getBranch(): { message: PiMessage }[] };
  list(project: string, folder: string): Promise<{ id: string }[]>;
}

export const PI_PROJECT = '/project';
// By a variable, so that the app type-checks without the peers installed.
const PACKAGE = '@earendil-works/pi-coding-agent';

export const loadPi = async (): Promise<SessionManager> => (await import(PACKAGE)).SessionManager;
export const textOf = ({ content }: PiMessage): string => content.map(({ text }) => text ?? '').join('');

/** A rewind in pi is a branch from an earlier entry. */
export function writePiSession(folder: string, id: string, shape: Shape): string {
  const timestamp = timeOf(shape.seed);
  function* lines(): Generator<string> {
    let entries = 0;
    let parentId: string | null = null;
    function line(message: object): string {
      const entry = {
        type: 'message',
        id: String(++entries),
        parentId,
        timestamp,
        message: { ...message, timestamp: Date.parse(timestamp) },
      };
      parentId = entry.id;
      return `${JSON.stringify(entry)}\n`;
    }
    const text = (words: string) => ({ type: 'text', text: words });
    yield `${JSON.stringify({ type: 'session', version: 3, id, timestamp, cwd: PI_PROJECT })}\n`;
    for (const { prompt, image, steps, answer, rewound } of exchanges(shape)) {
      const before: string | null = parentId;
      const images = image ? [{ type: 'image', mimeType: 'image/png', data: IMAGE.toString('base64') }] : [];
      yield line({ role: 'user', content: [text(prompt), ...images] });
      for (const { command, output } of steps) {
        yield line({
          role: 'assistant',
          content: [{ type: 'toolCall', id: `call_${entries}`, name: 'bash', arguments: { command } }],
        });
        yield line({
          role: 'toolResult',
          toolCallId: `call_${entries - 1}`,
          toolName: 'bash',
          content: [text(output)],
        });
      }
      yield line({ role: 'assistant', content: [text(answer)] });
      if (rewound) parentId = before;
    }
  }
  const path = join(folder, `${id}.jsonl`);
  mkdirSync(folder, { recursive: true });
  for (const batch of inBatches(lines())) appendFileSync(path, batch);
  return path;
}
