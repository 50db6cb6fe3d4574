import {
  FilePen,
  FilePlus,
  FileText,
  FolderTree,
  ScrollText,
  Search,
  SquareTerminal,
  Wrench,
  type LucideIcon,
} from 'lucide-react';

interface ToolLook {
  icon: LucideIcon;
  verb: string;
}

const LOOKS = new Map<string, ToolLook>([
  ['read', { icon: FileText, verb: 'Read' }],
  ['grep', { icon: Search, verb: 'Search' }],
  ['list', { icon: FolderTree, verb: 'List' }],
  ['edit', { icon: FilePen, verb: 'Edit' }],
  ['write', { icon: FilePlus, verb: 'Write' }],
  ['shell', { icon: SquareTerminal, verb: 'Run' }],
  ['parent_transcript', { icon: ScrollText, verb: 'Look up in parent' }],
]);

export const lookOf = (tool: string): ToolLook => LOOKS.get(tool) ?? { icon: Wrench, verb: tool };
