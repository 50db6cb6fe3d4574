import { Option } from '@commander-js/extra-typings';
import { EXPORT_FORMATS } from '../../shared/transfer.ts';
import { ID_HELP } from './arguments.ts';
import type { Grammar } from './grammar.ts';

export const transferGrammar: Grammar = ({ command, exitWith }) => {
  command('import', "bring in another tool's history or a thread's zip; with no path, list those found here")
    .argument('[path...]', 'a file, a folder or a zip')
    .option('--all', 'import every history found, without asking')
    .action(async (paths, options) =>
      exitWith(await (await import('./transfer-import.ts')).importHistories(paths, options)),
    );

  command('export', 'write a thread as Markdown, as one HTML page, or as a zip that imports elsewhere')
    .argument('<id>', ID_HELP)
    .addOption(
      new Option('--format <format>', "by default that of the file's name, or md").choices(EXPORT_FORMATS),
    )
    .option('-o, --output <file>', 'write to this file in place of stdout')
    .action(async (id, options) => (await import('./transfer-export.ts')).exportCommand(id, options));
};
