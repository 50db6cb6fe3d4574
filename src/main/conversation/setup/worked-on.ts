// Where the assistant has just worked, which tells whose instructions it needs next.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { z } from 'zod';
import type { ToolCall } from '../../../shared/log/content.ts';
import type { ToolMessage } from '../../../shared/log/messages.ts';
import type { ThreadReader } from '../../store/threads/thread-reader.ts';
import { parseCommand, programOf } from '../../workspace/policy/shell-command.ts';
import type { Workspace } from '../../workspace/workspace.ts';

const Input = z.object({ path: z.string(), command: z.string() }).partial().catch({});

/** Each word that names something on the disk, from where a `cd` before it has led. */
function pathsIn(command: string, folder: string): string[] {
  return parseCommand(command).invocations.flatMap(({ words }) => {
    const paths = words.flatMap(({ value }) => (value ? resolve(folder, value) : [])).filter(existsSync);
    if (programOf(words) === 'cd') folder = paths.at(-1) ?? folder;
    return paths;
  });
}

function pathsOf({ file, name, status }: ToolMessage, call: ToolCall | undefined, folder: string): string[] {
  if (file) return [file.path];
  const { path, command } = Input.parse(call?.input);
  if (name === 'shell') return command && status !== 'denied' ? pathsIn(command, folder) : [];
  return path && status === 'ok' && (name === 'grep' || name === 'list') ? [path] : [];
}

/** The real paths of the workspace's files and folders that the last reply's calls have read, changed or named. */
export async function justWorkedOn(thread: ThreadReader, workspace: Workspace): Promise<string[]> {
  const results: ToolMessage[] = [];
  let calls: ToolCall[] = [];
  for (const entry of thread.before(Infinity, ['assistant', 'tool'])) {
    if (entry.type !== 'message') break;
    if (entry.role === 'assistant') calls = entry.tool_calls ?? [];
    if (entry.role !== 'tool') break;
    results.push(entry);
  }
  const callOf = ({ call_id }: ToolMessage) => calls.find(({ id }) => id === call_id);
  const paths = new Set(results.flatMap((result) => pathsOf(result, callOf(result), workspace.project)));
  const inside = await Promise.allSettled([...paths].map((path) => workspace.resolve(path)));
  return inside.flatMap((each) => (each.status === 'fulfilled' ? each.value : []));
}
