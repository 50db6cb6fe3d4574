import {
  BookText,
  FileInput,
  FilePen,
  FilePlus,
  FileText,
  FileX,
  FolderGit2,
  FolderTree,
  Globe,
  Lightbulb,
  ListChecks,
  MessageCircleQuestion,
  NotebookPen,
  Paperclip,
  ScrollText,
  Search,
  SlidersHorizontal,
  SquareTerminal,
  Wrench,
  type LucideIcon,
} from 'lucide-react';
import { SETUP_CALL } from '../../../shared/live-turn.ts';
import { elapsed } from '../../ui/format.logic.ts';

interface ToolDisplay {
  icon: LucideIcon;
  verb: string;
}

const DISPLAYS = new Map<string, ToolDisplay>([
  ['read', { icon: FileText, verb: 'Read' }],
  ['grep', { icon: Search, verb: 'Search' }],
  ['list', { icon: FolderTree, verb: 'List' }],
  ['edit', { icon: FilePen, verb: 'Edit' }],
  ['write', { icon: FilePlus, verb: 'Write' }],
  ['shell', { icon: SquareTerminal, verb: 'Run' }],
  ['list_programs', { icon: SquareTerminal, verb: 'List programs' }],
  ['read_program', { icon: SquareTerminal, verb: 'Check on' }],
  ['stop_program', { icon: SquareTerminal, verb: 'Stop' }],
  ['todo', { icon: ListChecks, verb: 'Update plan' }],
  ['ask_user', { icon: MessageCircleQuestion, verb: 'Ask' }],
  ['transcript', { icon: ScrollText, verb: 'Look up' }],
  ['read_thread', { icon: ScrollText, verb: 'Look up in another thread' }],
  ['search_history', { icon: Search, verb: 'Search all threads' }],
  ['parent_transcript', { icon: ScrollText, verb: 'Look up in parent' }],
  ['skill', { icon: BookText, verb: 'Use skill' }],
  ['read_attachment', { icon: Paperclip, verb: 'Read attachment' }],
  ['read_memory', { icon: NotebookPen, verb: 'Read' }],
  ['propose_memory', { icon: NotebookPen, verb: 'Propose to remember' }],
  ['suggest_follow_up', { icon: Lightbulb, verb: 'Suggest' }],
  [SETUP_CALL, { icon: FolderGit2, verb: 'Set up worktree' }],
  // External agents' kinds of call.
  ['search', { icon: Search, verb: 'Search' }],
  ['fetch', { icon: Globe, verb: 'Fetch' }],
  ['delete', { icon: FileX, verb: 'Delete' }],
  ['move', { icon: FileInput, verb: 'Move' }],
  ['switch_mode', { icon: SlidersHorizontal, verb: 'Change mode' }],
  ['plan', { icon: ListChecks, verb: 'Propose plan' }],
  ['tool', { icon: Wrench, verb: 'Use' }],
]);

/** What imported histories call the same tools. */
const ALIASES = new Map(
  Object.entries({
    bash: 'shell',
    exec_command: 'shell',
    shell_command: 'shell',
    glob: 'list',
    apply_patch: 'edit',
    multiedit: 'edit',
    webfetch: 'fetch',
  }),
);

export const ownNameOf = (tool: string): string => ALIASES.get(tool.toLowerCase()) ?? tool.toLowerCase();

const LONG_MS = 5000;

/** Empty for a time that nobody waited through. */
export const longTime = (ms: number): string => (ms < LONG_MS ? '' : elapsed(ms));

export const displayOf = (tool: string): ToolDisplay =>
  DISPLAYS.get(ownNameOf(tool)) ?? {
    icon: Wrench,
    verb: tool.replace(/^mcp__(.+?)__/, '$1: '),
  };
