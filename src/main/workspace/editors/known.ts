// The editors and terminals that Clew looks for, in that order, and how each is told where to open.
import { systemProgram } from '../processes/system-program.ts';

export interface KnownProgram {
  /** Its names on PATH. */
  commands: string[];
  /** Where its command is if it was never put on PATH. */
  installed?: string[];
  args: string[];
}

const AT_POSITION = '{file}:{line}:{column}';
const inApplications = (app: string, path: string) => [`/Applications/${app}.app/Contents/${path}`];
const likeCode = (command: string, app: string): KnownProgram => ({
  commands: [command],
  installed: inApplications(app, `Resources/app/bin/${command}`),
  args: ['--goto', AT_POSITION],
});

export const EDITORS: KnownProgram[] = [
  likeCode('code', 'Visual Studio Code'),
  likeCode('cursor', 'Cursor'),
  likeCode('windsurf', 'Windsurf'),
  likeCode('codium', 'VSCodium'),
  { commands: ['code-insiders', 'code-oss'], args: ['--goto', AT_POSITION] },
  {
    commands: ['zeditor', 'zedit', 'zed'],
    installed: inApplications('Zed', 'MacOS/cli'),
    args: [AT_POSITION],
  },
  {
    commands: ['subl'],
    installed: inApplications('Sublime Text', 'SharedSupport/bin/subl'),
    args: [AT_POSITION],
  },
  {
    commands: [
      'idea',
      'webstorm',
      'pycharm',
      'goland',
      'clion',
      'rider',
      'rubymine',
      'phpstorm',
      'rustrover',
    ],
    args: ['--line', '{line}', '{file}'],
  },
  { commands: ['kate'], args: ['--line', '{line}', '--column', '{column}', '{file}'] },
  { commands: ['gvim', 'mvim', 'emacs', 'gedit', 'gnome-text-editor', 'geany'], args: ['+{line}', '{file}'] },
  { commands: ['notepad++'], args: ['-n{line}', '{file}'] },
  { commands: ['mousepad', 'notepad'], args: ['{file}'] },
];

/** Each is also started in the folder, which is enough for most. */
export const TERMINALS: KnownProgram[] = [
  { commands: ['wt'], args: ['-d', '.'] },
  {
    commands: ['ghostty', 'gnome-terminal', 'xfce4-terminal', 'kgx'],
    args: ['--working-directory={folder}'],
  },
  { commands: ['ptyxis'], args: ['--new-window', '--working-directory={folder}'] },
  { commands: ['konsole'], args: ['--workdir', '{folder}'] },
  { commands: ['wezterm'], args: ['start', '--cwd', '{folder}'] },
  { commands: ['kitty', 'alacritty', 'foot', 'x-terminal-emulator', 'xterm'], args: [] },
];

/** What the system has, for when none of those is found. `open -t` takes any file for text, and so runs none. */
export const SYSTEM_EDITOR: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ['/usr/bin/open', '-t', '{file}'],
};
export const SYSTEM_TERMINAL: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ['/usr/bin/open', '-a', 'Terminal', '{folder}'],
  win32: [systemProgram('conhost.exe')],
};
