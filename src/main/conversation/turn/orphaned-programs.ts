// The watchdog ends the background programs of a Clew that is killed, and nobody is left to log that.
import { oneLine } from '../../../shared/text.ts';
import type { ThreadReader } from '../../store/threads/thread-reader.ts';
import type { ThreadWriter } from '../../store/threads/thread-writer.ts';
import { NAME_CHARACTERS } from '../../workspace/processes/program.ts';
import { orphansOf, type Orphan } from '../../workspace/processes/program-locks.ts';

/** Undefined if the thread does not show it as running: it was never named there, or its end is there too. */
function commandOf(thread: ThreadReader, { program, prompt_seq }: Orphan): string | undefined {
  let command: string | undefined;
  for (const entry of thread.after(prompt_seq, ['assistant', 'tool', 'other'])) {
    if (!('program' in entry) || entry.program !== program) continue;
    if (entry.type === 'program_end') return undefined;
    command ??= entry.role === 'tool' ? entry.target : thread.prompt(entry.turn)?.text;
  }
  return command;
}

export async function endOrphanedPrograms(locksFolder: string, writer: ThreadWriter): Promise<void> {
  for (const orphan of orphansOf(locksFolder, writer.reader.id)) {
    const command = commandOf(writer.reader, orphan);
    if (command !== undefined)
      await writer.append({
        type: 'program_end',
        program: orphan.program,
        command: oneLine(command, NAME_CHARACTERS),
        prompt_seq: orphan.prompt_seq,
        exit_code: null,
        stopped_by: 'clew',
        duration_ms: 0,
        output: '',
      });
    orphan.remove();
  }
}
