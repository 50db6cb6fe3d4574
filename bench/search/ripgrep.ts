import { spawnSync } from 'node:child_process';
import { rgPath } from '@vscode/ripgrep';

const OPTIONS = ['--no-config', '--no-ignore', '-i', '-F', '-l', '--max-depth=1', '--glob=*.jsonl'];

/** The paths of the logs that hold the phrase. */
export const logsHolding = (phrase: string, threadsFolder: string): string[] =>
  spawnSync(rgPath, [...OPTIONS, phrase, threadsFolder], { encoding: 'utf8', maxBuffer: Infinity })
    .stdout.split('\n')
    .slice(0, -1);
