// The command line's grammar. Each command's code is loaded only when it is the one being run.
import { Command, CommanderError, Option } from '@commander-js/extra-typings';
import manifest from '../../../package.json' with { type: 'json' };
import { systemClock } from '../../shared/clock.ts';
import { toFailure } from '../../shared/errors.ts';
import { MODES } from '../../shared/modes.ts';
import { errnoOf } from '../disk/fs-errors.ts';
import { ErrorLog } from '../store/error-log/error-log.ts';
import { setUpNetwork } from '../home/network/set-up-network.ts';
import { homePaths } from '../home/paths.ts';
import { existingFolder, ID_HELP, JSON_HELP, positiveInteger } from './arguments.ts';
import { searchGrammar } from './search-grammar.ts';
import { serveGrammar } from './serve-grammar.ts';
import { EXIT, printJson, tell, UsageError } from './terminal.ts';
import { transferGrammar } from './transfer-grammar.ts';
import { worktreeGrammar } from './worktree-grammar.ts';

const FORKS_HELP = "also remove its messages from its forks' transcripts";

function defineProgram(exitWith: (code: number) => void) {
  const program = new Command('clew')
    .description(`${manifest.description}.`)
    .version(manifest.version)
    .exitOverride()
    .configureOutput({ outputError: (text) => tell(text.trimEnd()) })
    .showHelpAfterError('Run "clew --help" for usage.');
  const command = (name: string, description: string) =>
    program.command(name).description(description).option('--json', JSON_HELP);
  const threads = () => import('./thread-commands.ts');
  const rewinds = () => import('./rewind-commands.ts');

  program
    .argument('[folder]', 'open the window, on this project')
    .helpCommand(true)
    .action(async (folder) => (await import('./open-window.ts')).openWindow({ folder }));

  program
    .command('quick')
    .description('open the quick thread')
    .action(async () => (await import('./open-window.ts')).openWindow({ quick: true }));

  command('run', 'send a message and print the reply; nothing is kept without --save or --resume')
    .argument('[prompt]', 'the message; "-" or nothing reads it from stdin')
    .addOption(new Option('--save', 'keep it as a new thread').conflicts('resume'))
    .option('--resume <id>', `go on with a thread: ${ID_HELP}`)
    .option(
      '--agent <name>',
      'assistant, shell (the message is a command), or an external agent such as opencode',
    )
    .option(
      '--model <model>',
      "provider/id, by default CLEW_MODEL or the one in the settings; or one of an external agent's",
    )
    .option(
      '--effort <level>',
      "reasoning effort: default, none, low, medium or high; or one of an external agent's",
    )
    .option(
      '--attach <file>',
      'attach a file or name a folder; may be repeated',
      (path, paths: string[]) => [...paths, path],
      [],
    )
    .option('--encoding <name>', 'of attached text that does not say its own, such as windows-1252', (name) =>
      name.toLowerCase(),
    )
    .option(
      '--worktree',
      'work in a git worktree of its own, a copy of the project as it is now; implies --save',
    )
    .option('--workspace <dir>', 'let file tools reach this folder too', existingFolder)
    .option(
      '--idempotency-key <key>',
      'run at most once for this key, and answer a repeat with the stored reply; implies --save',
    )
    .addOption(new Option('--mode <mode>', 'what may run without asking; ask by default').choices(MODES))
    .option('--yes', 'the same as --mode allow_all')
    .action(async (prompt, options) => exitWith(await (await import('./run/run.ts')).run(prompt, options)));

  command('list', 'list your threads, newest first')
    .option('--limit <n>', 'at most this many', positiveInteger)
    .action(async (options) => (await import('./list-command.ts')).list(options));

  command('show', "print a thread's messages")
    .argument('<id>', ID_HELP)
    .option('--last <n>', 'only the last messages', positiveInteger)
    .action(async (id, options) => (await threads()).show(id, options));

  command('fork', "start a thread that can read this one's transcript")
    .argument('<id>', ID_HELP)
    .action(async (id, options) => (await threads()).fork(id, options));

  command('delete', 'delete a thread for good')
    .argument('<id>', ID_HELP)
    .option('--with-forks', FORKS_HELP)
    .option('--yes', 'do not ask')
    .action(async (id, options) => (await threads()).remove(id, options));

  command('checkpoints', 'list the turns that a thread can be rewound to, and what each would take back')
    .argument('<id>', ID_HELP)
    .action(async (id, options) => (await rewinds()).checkpoints(id, options));

  command('branches', 'list the branches that rewinds have left in a thread')
    .argument('<id>', ID_HELP)
    .action(async (id, options) => (await rewinds()).branches(id, options));

  command('rewind', "take back a thread's changes and transcript to just before a turn, or undo that")
    .argument('<id>', ID_HELP)
    .option('--turn <n>', 'the turn to go back before', positiveInteger)
    .addOption(new Option('--only <part>', 'rewind only this').choices(['chat', 'files'] as const))
    .addOption(new Option('--undo', 'undo the latest rewind or undo').conflicts('turn'))
    .addOption(
      new Option('--branch <id>', 'switch to this branch; with --erase, erase only it').conflicts([
        'turn',
        'undo',
      ]),
    )
    .option('--exact', 'also take back what others changed')
    .option('--dry-run', 'only show what would go back, and what would stay')
    .addOption(
      new Option('--erase', 'remove the rewound turns for good').conflicts(['turn', 'only', 'undo', 'exact']),
    )
    .option('--with-forks', `with --erase, ${FORKS_HELP}`)
    .option('--yes', 'do not ask')
    .action(async (id, options) => (await rewinds()).rewind(id, options));

  command('diff', "print a thread's own changes, as a patch that git apply takes")
    .argument('<id>', ID_HELP)
    .option('--turn <n>', 'only those of this turn', positiveInteger)
    .action(async (id, options) => (await import('./diff-command.ts')).diff(id, options));

  command('sweep', 'apply the retention periods now, remove unused blobs, and pack checkpoints')
    .option('--dry-run', 'only count what would go')
    .action(async (options) => exitWith(await (await import('./sweep.ts')).runSweep(options)));

  command('doctor', 'check every log, blob and checkpoint store, and rebuild what is derived').action(
    async (options) => exitWith(await (await import('./doctor.ts')).runDoctor(options)),
  );

  for (const grammar of [worktreeGrammar, searchGrammar, transferGrammar, serveGrammar])
    grammar({ command, exitWith });
  return program;
}

/** Resolves to the exit code. */
export async function runProgram(args: string[]): Promise<number> {
  // A reader that has gone, as after `| head`, must not cost a turn that is being saved.
  process.stdout.on('error', (error) => {
    if (errnoOf(error) !== 'EPIPE') throw error;
  });
  // A closed terminal must not end the turn either.
  process.stderr.on('error', () => undefined);
  const errors = new ErrorLog(homePaths(process.env).logs, systemClock);
  process.on('uncaughtExceptionMonitor', (error) => errors.record('uncaught exception', error));
  // A stray rejection must not end the turns that are running, least of all a server's.
  process.on('unhandledRejection', (error) => {
    errors.record('unhandled rejection', error);
    tell(`clew: ${toFailure(error).message}`);
  });
  setUpNetwork(process.env);
  let exitCode = EXIT.done;
  try {
    await defineProgram((code) => (exitCode = code)).parseAsync(args, { from: 'user' });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.usage;
    if (errnoOf(error) === 'EPIPE') return EXIT.done;
    errors.recordIfInternal('cli', error);
    const failure = toFailure(error);
    tell(`clew: ${failure.message}`);
    if (args.includes('--json')) printJson({ error: failure });
    return error instanceof UsageError ? EXIT.usage : EXIT.failed;
  }
}
