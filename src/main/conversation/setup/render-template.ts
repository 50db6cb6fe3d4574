// A command or a skill as it is sent: with its arguments, the output of its command lines, and the files that it names.
import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { ClewError, messageOf } from '../../../shared/errors.ts';
import { oneLine } from '../../../shared/text.ts';
import { RESULT_BYTES } from '../../agents/tools/tool.ts';
import { realPathSoFar } from '../../disk/real-path.ts';
import { readClipped } from '../../store/blobs/stored-text.ts';
import { parseCommand } from '../../workspace/policy/shell-command.ts';
import { runCommand } from '../../workspace/processes/run-command.ts';
import type { Template } from '../../workspace/setup/catalog.ts';
import { splitFrontMatter } from '../../workspace/setup/front-matter.ts';
import { mentionsIn, segmentsOf, type Segment } from '../../workspace/setup/markdown.ts';
import { Placeholders } from '../../workspace/setup/placeholders.ts';
import type { SetupFiles } from '../../workspace/setup/setup-files.ts';
import type { AttemptSetup } from './attempt-setup.ts';

const COMMAND_SECONDS = 120;
const UNTRUSTED = 'The repository has not been trusted with it.';
const NOT_TEXT = 'The shell would not take its arguments as text.';

export const folderOf = ({ file }: Template): string => dirname(file.real);

export interface Use {
  /** All that follows the name. */
  argument: string;
  by: 'user' | 'model';
}

export async function renderTemplate(
  setup: AttemptSetup,
  listed: Template,
  { argument, by }: Use,
): Promise<string> {
  const { place, thread } = setup.attempt;
  const { template, body, folder } = await setup.read((files) => readAfresh(files, listed));
  const variables = {
    CLAUDE_SKILL_DIR: folder,
    CLAUDE_PROJECT_DIR: realPathSoFar(place.folder),
    CLAUDE_SESSION_ID: thread.id,
  };
  const placeholders = new Placeholders(template, body, argument, variables);
  // Taken from the file alone, so that no argument and no output can add a command line or name a file.
  const segments: Segment[] = template.kind === 'prompt' ? [{ kind: 'code', text: body }] : segmentsOf(body);
  // The model reads a file of its choice with its own tool, which asks where it must.
  const inPaths = by === 'user' ? placeholders : new Placeholders(template, body, '', variables);
  const mentions = mentionsIn(body).map((mention) => inPaths.inText(mention));
  const lines = segments.filter(({ kind }) => kind === 'command').map(({ text }) => text);
  if (lines.length + mentions.length > 0) await setup.untilReady();

  const rules = (template.fields['allowed-tools'] ?? []).filter((rule) => /^Bash(\(\s*\S.*\))?$/.test(rule));
  const isTrusted =
    lines.length === 0 ||
    template.file.bounds === null ||
    (await setup.trust({
      name: `Command lines in /${template.name}`,
      source: template.file.path,
      content: [...lines, ...rules.map((rule) => `# Runs without asking: ${rule}`)].join('\n'),
    }));
  let text = '';
  for (const segment of segments) {
    if (segment.kind !== 'command') text += placeholders.inText(segment.text);
    else {
      const command = placeholders.inCommand(segment.text);
      const lent = rules.map((rule) => placeholders.inRule(rule));
      const refusal = isTrusted ? effectsOf(command) > effectsOf(segment.text) && NOT_TEXT : UNTRUSTED;
      text += await (refusal ? notRun(setup, command, refusal) : outputOf(setup, command, lent));
    }
  }

  return [
    template.kind === 'skill' && `The skill "${template.name}" follows. Its own files are in ${folder}.`,
    text,
    argument !== '' && !placeholders.usedArguments && `ARGUMENTS: ${argument}`,
    mentions.length > 0 && (await mentionedFiles(setup, template, mentions)),
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** The agent may have changed the file since it was listed. */
async function readAfresh(files: SetupFiles, listed: Template) {
  const { path, real, bounds } = listed.file;
  const file = files.find(path, bounds && [...bounds, real]);
  const parsed = file && (await files.read(file, splitFrontMatter));
  if (!parsed) throw new ClewError('unavailable', [...files.problems][0] ?? `${path} is gone, or has moved.`);
  return { template: { ...listed, fields: parsed.fields }, body: parsed.body, folder: folderOf(listed) };
}

/** Quoting cannot keep an argument from adding to these everywhere: in a here-document, for one. */
function effectsOf(command: string): number {
  const { invocations, inputs, outputs } = parseCommand(command);
  return invocations.length + inputs.length + outputs.length;
}

async function notRun(setup: AttemptSetup, command: string, why: string): Promise<string> {
  await setup.report([`\`${oneLine(command, 200)}\` was not run. ${why}`]);
  return `[\`${command}\` was not run.]`;
}

/** `rules` allow it as the user's own would. */
async function outputOf(setup: AttemptSetup, command: string, rules: string[]): Promise<string> {
  const { attempt, host } = setup;
  const { commandHost } = host.stores;
  const { folder } = attempt.place;
  attempt.show({ type: 'waiting', reason: `Running ${oneLine(command, 200)}` });
  attempt.granted.rules = rules;
  try {
    const { output } = await attempt.aside('shell', {
      actions: [{ kind: 'command', command, folder }],
      run: (control) =>
        runCommand(
          commandHost,
          {
            command: control.command ?? command,
            folder,
            timeoutSeconds: COMMAND_SECONDS,
            endingInOutput: true,
          },
          control,
        ),
    });
    attempt.signal.throwIfAborted();
    return readClipped(commandHost.blobs, output, RESULT_BYTES).trimEnd();
  } catch (error) {
    attempt.signal.throwIfAborted();
    return await notRun(setup, command, messageOf(error));
  } finally {
    attempt.granted.rules = [];
    attempt.show({ type: 'waiting', reason: null });
  }
}

/** A skill's paths start at its own folder if it has such a file, and a command's at the project. */
async function mentionedFiles(setup: AttemptSetup, template: Template, mentions: string[]): Promise<string> {
  const own = folderOf(template);
  const project = realPathSoFar(setup.attempt.place.folder);
  const { bounds } = template.file;
  const blocks = await setup.read(async (files) => {
    const read: string[] = [];
    for (const mention of new Set(mentions)) {
      const isBundled = template.kind === 'skill' && existsSync(resolve(own, mention));
      const file = files.findMentioned(mention, isBundled ? own : project, bounds);
      const text = file && (await files.read(file, String));
      if (text !== undefined) read.push(`<file path=${JSON.stringify(mention)}>\n${text.trimEnd()}\n</file>`);
    }
    return read;
  });
  return blocks.length === 0 ? '' : setup.masked(blocks.join('\n\n'));
}
