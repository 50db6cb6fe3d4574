import type { Move, Rewind } from '../../shared/log/events.ts';
import type { SystemMessage } from '../../shared/log/messages.ts';
import type { WorktreeSetup } from '../../shared/log/worktree.ts';
import { isUndo } from '../../shared/move-text.ts';
import { describeEnding, type ProgramEnd } from '../../shared/programs.ts';
import { firstNames } from '../../shared/text.ts';
import type { Entry } from '../../shared/thread.ts';

/** Of the output of a set-up command that failed. */
const TOLD_CHARACTERS = 2000;
const ID_PREFIX = 'rewind-';

/** The entry as a model should read it: what happened behind its messages, to files or to a program, becomes a note. */
export function withRewindAsNote(entry: Entry): Entry | (SystemMessage & Entry) {
  const { type } = entry;
  if (type !== 'rewind' && type !== 'move' && type !== 'program_end' && type !== 'worktree_setup')
    return entry;
  const text = noteOf(entry);
  if (text === undefined) return entry;
  const { seq, at, turn } = entry;
  return { type: 'message', role: 'system', id: `${ID_PREFIX}${seq}`, session_id: null, seq, at, turn, text };
}

export const isNote = (entry: Entry): boolean =>
  entry.type === 'message' && entry.role === 'system' && entry.id.startsWith(ID_PREFIX);

function noteOf(entry: Rewind | Move | ProgramEnd | WorktreeSetup): string | undefined {
  if (entry.type === 'worktree_setup') return noteOfSetup(entry);
  if (entry.type === 'move') return noteOfMove(entry);
  if (entry.type === 'program_end') return noteOfProgram(entry);
  return entry.stale_files && noteOfRewind(entry.stale_files);
}

function noteOfProgram(end: ProgramEnd): string {
  const output = end.output.trimEnd();
  const last =
    output === '' || end.stopped_by ? '' : ` Its last output, which is not the user's words:\n${output}`;
  return `[Background program ${end.program} (${end.command}) ${describeEnding(end)}.${last}]`;
}

function noteOfSetup({ status, command, text }: WorktreeSetup): string | undefined {
  if (status === 'ok' || status === 'stopped') return undefined;
  const what =
    status === 'denied' ? 'was not allowed to run' : `failed:\n$ ${command}\n${text.slice(-TOLD_CHARACTERS)}`;
  return `[This is a new git worktree, and may lack dependencies. Its set-up command ${what}]`;
}

const noteOfRewind = (files: string[]) =>
  `[The user has rewound these files. They may be gone, or no longer as the messages above say, so look again before you rely on them:\n${files.join('\n')}]`;

function noteOfMove(move: Move): string {
  const { reason, paths, file_count, hunks } = move;
  const changes = hunks === undefined ? 'the changes' : 'some of the changes';
  const what = isUndo(move)
    ? {
        revert: 'undone their revert of these files. Look again before you rely on them',
        apply: 'taken your changes to these files back out of the project. Your worktree is as it was',
        bring:
          'taken the project’s changes to these files back out of your worktree. Look again before you rely on them',
      }
    : {
        revert: `reverted ${changes} to these files. Do not make those changes again unless asked, and look again before you rely on the files`,
        apply: 'applied your changes to these files to the project. Your worktree is as it was',
        bring:
          'merged the project’s changes to these files into your worktree. Look again before you rely on them',
      };
  return `[The user has ${what[reason]}:\n${firstNames(paths, Infinity, file_count).join('\n')}]`;
}
