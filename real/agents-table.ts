// The real agents: how each is pointed at a mock model, and what its model calls to act.
import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { quote } from 'shlex';
import { installOpencode } from '../src/main/agents/acp/testing/opencode.ts';
import type { World } from '../src/main/testing/home.ts';
import type { ModelServer, Step } from '../src/main/testing/model-server.ts';
import { writeFiles } from '../src/main/testing/sandbox.ts';
import { anthropic } from '../src/main/testing/vendors/anthropic.ts';
import { compatible } from '../src/main/testing/vendors/chat.ts';
import { google } from '../src/main/testing/vendors/google.ts';
import { responses } from '../src/main/testing/vendors/responses.ts';
import type { Vendor } from '../src/main/testing/vendors/vendor.ts';
import { installFolder } from './installers.mjs';

export const PROGRAMS = join(installFolder('agents'), 'node_modules', '.bin');

export interface RealAgent {
  id: string;
  vendor: Vendor;
  /** Gives the variables to start Clew with. */
  setUp(world: World, model: ModelServer): Record<string, string>;
  /** False for a request that the agent makes on the side, as for a title. */
  isTurn(request): boolean;
  /** Each is the replies of its model that bring the thing about. */
  create(path: string, line: string): Step[];
  edit(path: string, from: string, to: string): Step[];
  run(command: string, mode?: string): Step[];
  /** Calls a tool of Clew's look-up server. */
  lookUp(tool: string, input: object): Step;
  /** A mode of its own in which it asks for less than Clew's Accept edits. */
  looseMode?: string;
  /** Under Allow all it asks for nothing, so a stricter mode has to interrupt it. */
  unaskedInAllowAll?: true;
  /** It runs commands unasked in Auto, in a sandbox of its own. */
  sandboxed?: true;
  /** Matches a request that it makes while planning. */
  planning: RegExp;
  /** A model that is not its default. */
  model: { choice: string; isUsed(server: ModelServer): boolean };
  effortOf?(request): string;
}

/** The agents run on the Node that runs the tests, which is new enough for all of them. */
function pathWithNode({ root, env }: World): string {
  const bin = join(root, 'bin');
  mkdirSync(bin);
  const launcher = `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec ${quote(process.execPath)} "$@"\n`;
  writeFileSync(join(bin, 'node'), launcher, { mode: 0o755 });
  return [bin, PROGRAMS, join(installFolder('agents'), 'tools', 'bin'), env.PATH].join(delimiter);
}

const hasTools = ({ tools }) => tools?.length > 0;
const named = (choice: string, sent: string) => ({
  choice,
  isUsed: ({ requests }) => requests.some(({ model }) => model.includes(sent)),
});
const call = (name: string, input: unknown) => ({ call: name, input });

const claudeCode: RealAgent = {
  id: 'claude-code',
  vendor: anthropic,
  setUp: (world, model) => ({
    PATH: pathWithNode(world),
    ANTHROPIC_BASE_URL: model.origin,
    ANTHROPIC_API_KEY: model.key,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  }),
  isTurn: hasTools,
  create: (file_path, line) => [call('Write', { file_path, content: `${line}\n` })],
  edit: (file_path, old_string, new_string) => [
    call('Read', { file_path }),
    call('Edit', { file_path, old_string, new_string }),
  ],
  run: (command) => [call('Bash', { command })],
  lookUp: (tool, input) => call(`mcp__clew-threads__${tool}`, input),
  looseMode: 'acceptEdits',
  sandboxed: true,
  planning: /Plan mode is active/,
  model: named('sonnet', 'sonnet'),
  effortOf: ({ output_config }) => output_config.effort,
};

const script = (tool: string, input: unknown) => ({
  call: 'exec',
  input: `text(await tools.${tool}(${JSON.stringify(input)}))`,
});
export const patch = (...lines: string[]) =>
  script('apply_patch', ['*** Begin Patch', ...lines, '*** End Patch'].join('\n'));

const codex: RealAgent = {
  id: 'codex',
  vendor: responses,
  setUp(world, model) {
    const config = [
      `openai_base_url = "${model.url}"`,
      'check_for_update_on_startup = false',
      'analytics.enabled = false',
      'feedback.enabled = false',
    ];
    writeFiles(world.root, { '.codex/config.toml': config.join('\n') });
    return { PATH: pathWithNode(world), OPENAI_API_KEY: model.key, NO_BROWSER: '1' };
  },
  isTurn: ({ input, text }) => hasTools(input[0]) && !text?.format,
  create: (path, line) => [patch(`*** Add File: ${path}`, `+${line}`)],
  edit: (path, from, to) => [patch(`*** Update File: ${path}`, '@@', `-${from}`, `+${to}`)],
  // Its model must ask to leave a sandbox, and must not where there is none.
  run: (cmd, mode) => [
    script('exec_command', {
      cmd,
      ...(mode !== 'allow_all' &&
        mode !== 'auto' && { sandbox_permissions: 'require_escalated', justification: 'It writes.' }),
    }),
  ],
  lookUp: (tool, input) => script(`mcp__clew_threads__${tool}`, input),
  looseMode: 'agent-full-access',
  sandboxed: true,
  planning: /<proposed_plan>/,
  unaskedInAllowAll: true,
  model: named('gpt-6.2-sol', 'gpt-6.2-sol'),
  effortOf: ({ reasoning }) => reasoning.effort,
};

const gemini: RealAgent = {
  id: 'gemini',
  vendor: google,
  setUp(world, model) {
    const settings = {
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
    };
    writeFiles(world.root, { '.gemini/settings.json': JSON.stringify(settings) });
    return {
      PATH: pathWithNode(world),
      GEMINI_API_KEY: model.key,
      GOOGLE_GEMINI_BASE_URL: model.origin,
      GEMINI_MODEL: 'gemini-3.8-flash',
    };
  },
  isTurn: hasTools,
  create: (file_path, line) => [call('write_file', { file_path, content: `${line}\n` })],
  edit: (file_path, old_string, new_string) => [
    call('replace', { file_path, old_string, new_string, instruction: 'Change it.' }),
  ],
  run: (command) => [call('run_shell_command', { command })],
  lookUp: (tool, input) => call(`mcp_clew-threads_${tool}`, input),
  looseMode: 'yolo',
  planning: /exit_plan_mode/,
  model: { choice: 'gemini-2.5-pro', isUsed: ({ paths }) => paths.at(-1).includes('gemini-2.5-pro') },
};

const opencode: RealAgent = {
  id: 'opencode',
  vendor: compatible,
  setUp: (world, model) => installOpencode({ ...world, model }).env,
  isTurn: hasTools,
  create: (filePath, line) => [call('write', { filePath, content: `${line}\n` })],
  edit: (filePath, oldString, newString) => [
    call('read', { filePath }),
    call('edit', { filePath, oldString, newString }),
  ],
  run: (command) => [call('bash', { command, description: 'Runs it' })],
  lookUp: (tool, input) => call(`clew-threads_${tool}`, input),
  unaskedInAllowAll: true,
  planning: /Plan mode ACTIVE|Plan mode is active/,
  model: named('mock/other', 'other'),
};

export const AGENTS = { claudeCode, codex, gemini, opencode };
