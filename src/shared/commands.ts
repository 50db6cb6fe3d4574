// Every action of the window. The palette, the keyboard and the native menu are all built from this.

export interface CommandSpec {
  label: string;
  menu: 'File' | 'Thread' | 'View' | 'Go' | 'Help';
  /** In Electron's accelerator syntax. */
  shortcut?: string;
}

export const COMMANDS = {
  'thread.new': { label: 'New thread', menu: 'File', shortcut: 'CmdOrCtrl+N' },
  'picker.open': { label: 'Go to thread…', menu: 'File', shortcut: 'CmdOrCtrl+J' },
  'quick.open': { label: 'Quick thread', menu: 'File' },
  'project.choose': { label: 'Choose project…', menu: 'File', shortcut: 'CmdOrCtrl+O' },
  'model.connect': { label: 'Connect a model…', menu: 'File' },
  'history.import': { label: 'Import history…', menu: 'File' },
  'thread.export': { label: 'Export thread…', menu: 'File' },
  'settings.open': { label: 'Settings…', menu: 'File', shortcut: 'CmdOrCtrl+,' },
  'turn.stop': { label: 'Stop', menu: 'Thread', shortcut: 'CmdOrCtrl+.' },
  'turn.retry': { label: 'Retry', menu: 'Thread' },
  'turn.background': {
    label: 'Send command to the background',
    menu: 'Thread',
    shortcut: 'CmdOrCtrl+Shift+S',
  },
  'background.start': { label: 'Run in the background…', menu: 'Thread', shortcut: 'CmdOrCtrl+Shift+Enter' },
  'background.stop': { label: 'Stop background programs', menu: 'Thread' },
  'approval.once': { label: 'Allow once', menu: 'Thread', shortcut: 'CmdOrCtrl+Shift+Y' },
  'approval.thread': { label: 'Allow for this thread', menu: 'Thread', shortcut: 'CmdOrCtrl+Shift+T' },
  'approval.always': { label: 'Always allow in this project', menu: 'Thread', shortcut: 'CmdOrCtrl+Shift+L' },
  'approval.mode': { label: 'Allow by switching mode', menu: 'Thread' },
  'approval.deny': { label: 'Deny…', menu: 'Thread', shortcut: 'CmdOrCtrl+Shift+D' },
  'attach.choose': { label: 'Attach files…', menu: 'Thread', shortcut: 'CmdOrCtrl+U' },
  'agent.choose': { label: 'Choose agent…', menu: 'Thread', shortcut: 'CmdOrCtrl+Shift+A' },
  'model.choose': { label: 'Choose model…', menu: 'Thread', shortcut: 'CmdOrCtrl+Shift+M' },
  'mode.choose': { label: 'Choose permission mode…', menu: 'Thread' },
  'effort.choose': { label: 'Choose reasoning effort…', menu: 'Thread' },
  'rewind.open': { label: 'Rewind to checkpoint…', menu: 'Thread', shortcut: 'CmdOrCtrl+Shift+R' },
  'rewind.chat': { label: 'Rewind chat only…', menu: 'Thread' },
  'rewind.undo': { label: 'Undo rewind', menu: 'Thread' },
  'rewind.erase': { label: 'Erase rewound turns…', menu: 'Thread' },
  'thread.fork': { label: 'Fork thread', menu: 'Thread', shortcut: 'CmdOrCtrl+Shift+N' },
  'thread.rename': { label: 'Rename thread…', menu: 'Thread', shortcut: 'F2' },
  'thread.pin': { label: 'Pin or unpin thread', menu: 'Thread' },
  'thread.archive': { label: 'Archive or unarchive thread', menu: 'Thread', shortcut: 'CmdOrCtrl+Shift+W' },
  'thread.delete': { label: 'Delete thread…', menu: 'Thread' },
  'quick.toMain': { label: 'Move to the main window', menu: 'Thread', shortcut: 'CmdOrCtrl+E' },
  'palette.open': { label: 'Command palette…', menu: 'View', shortcut: 'CmdOrCtrl+K' },
  'find.open': { label: 'Find in thread…', menu: 'View', shortcut: 'CmdOrCtrl+F' },
  'find.next': { label: 'Find next', menu: 'View', shortcut: 'F3' },
  'find.previous': { label: 'Find previous', menu: 'View', shortcut: 'Shift+F3' },
  'turn.jump': { label: 'Go to turn…', menu: 'View', shortcut: 'CmdOrCtrl+G' },
  'timeline.first': { label: 'Go to first turn', menu: 'View', shortcut: 'Alt+Home' },
  'timeline.last': { label: 'Go to latest', menu: 'View', shortcut: 'Alt+End' },
  'composer.focus': { label: 'Write a message', menu: 'View', shortcut: 'CmdOrCtrl+L' },
  'sidebar.toggle': { label: 'Show or hide sidebar', menu: 'View', shortcut: 'CmdOrCtrl+B' },
  'pane.toggle': { label: 'Show or hide side pane', menu: 'View', shortcut: 'CmdOrCtrl+\\' },
  'pane.expand': { label: 'Expand or shrink side pane', menu: 'View', shortcut: 'CmdOrCtrl+Shift+E' },
  'review.open': { label: 'Review changes', menu: 'View', shortcut: 'CmdOrCtrl+Shift+G' },
  'programs.open': { label: 'Programs', menu: 'View', shortcut: 'CmdOrCtrl+Shift+P' },
  'inbox.open': { label: 'Inbox', menu: 'View', shortcut: 'CmdOrCtrl+I' },
  'activity.open': { label: 'Activity', menu: 'View' },
  'permissions.open': { label: 'Permission rules', menu: 'View' },
  'memory.open': { label: 'Memory', menu: 'View' },
  'storage.open': { label: 'Storage', menu: 'View' },
  'owner.choose': { label: 'Show threads of…', menu: 'View' },
  'go.next': { label: 'Next thread', menu: 'Go', shortcut: 'CmdOrCtrl+PageDown' },
  'go.previous': { label: 'Previous thread', menu: 'Go', shortcut: 'CmdOrCtrl+PageUp' },
  'go.waiting': { label: 'Next thread that needs me', menu: 'Go', shortcut: 'CmdOrCtrl+Shift+J' },
  'go.back': { label: 'Back', menu: 'Go', shortcut: 'CmdOrCtrl+[' },
  'go.forward': { label: 'Forward', menu: 'Go', shortcut: 'CmdOrCtrl+]' },
  'go.sidebar': { label: 'Go to sidebar', menu: 'Go', shortcut: 'CmdOrCtrl+Shift+B' },
  'archive.open': { label: 'Archived threads…', menu: 'Go' },
  'home.reveal': { label: "Open Clew's data folder", menu: 'Help' },
} as const satisfies Record<string, CommandSpec>;

export type CommandId = keyof typeof COMMANDS;

// Object.entries forgets the type of the keys.
export const COMMAND_LIST = Object.entries(COMMANDS) as [CommandId, CommandSpec][];
