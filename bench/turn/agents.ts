// Clew and its peers, each as npm installs it: with no terminal, all allowed, and the session saved.
import { join } from 'node:path';
import { installFolder } from '../../real/installers.mjs';
import { installOpencode } from '../../src/main/agents/acp/testing/opencode.ts';
import type { ModelServer } from '../../src/main/testing/model-server.ts';
import { type Sandbox, writeFiles } from '../../src/main/testing/sandbox.ts';
import { anthropic } from '../../src/main/testing/vendors/anthropic.ts';
import { compatible } from '../../src/main/testing/vendors/chat.ts';
import { responses } from '../../src/main/testing/vendors/responses.ts';
import type { Vendor } from '../../src/main/testing/vendors/vendor.ts';
import { FLOORS, clewCommand, onElectron, throughNode } from '../launchers.ts';
import type { Tools } from './task.ts';

export interface Agent {
  name: string;
  vendor: Vendor;
  /** To be followed by the prompt. */
  command: [string, ...string[]];
  /** Points it at the model, and gives the variables to start it with. */
  setUp(sandbox: Sandbox, model: ModelServer): Record<string, string>;
  /** False for a request that it makes on the side, as for a title. */
  isTurn(request: { tools?: unknown[]; input?: { tools?: unknown[] }[] }): boolean;
  tools: Tools;
}

const PACKAGES = join(import.meta.dirname, '../node_modules');
const hasTools: Agent['isTurn'] = ({ tools }) => Boolean(tools?.length);
const RUN = ['run', '--save', '--yes'];

export const clew: Agent = {
  name: 'Clew',
  vendor: anthropic,
  command: clewCommand(...RUN),
  setUp: (_, { origin, key }) => ({
    ANTHROPIC_BASE_URL: origin,
    ANTHROPIC_API_KEY: key,
    CLEW_MODEL: 'anthropic/claude-sonnet-5-5',
  }),
  isTurn: hasTools,
  tools: {
    read: (path) => ({ call: 'read', input: { path } }),
    edit: (path, old_text, new_text) => ({ call: 'edit', input: { path, old_text, new_text } }),
    run: (command) => ({ call: 'shell', input: { command } }),
  },
};

export const clewThroughNode: Agent = { ...clew, command: throughNode(...RUN) };

export const floor: Agent = {
  ...clew,
  name: 'floor',
  command: onElectron(FLOORS.bareTurn),
};

const pi: Agent = {
  name: 'pi',
  vendor: anthropic,
  command: [
    join(installFolder('node'), 'bin/node'),
    join(PACKAGES, '.bin/pi'),
    '--provider',
    'mock',
    '--model',
    'm',
    '-p',
  ],
  setUp({ root }, { origin, key }) {
    const mock = {
      baseUrl: origin,
      api: 'anthropic-messages',
      apiKey: key,
      models: [{ id: 'm', contextWindow: 1e6 }],
    };
    writeFiles(root, { '.pi/agent/models.json': JSON.stringify({ providers: { mock } }) });
    return { PI_OFFLINE: '1', PI_TELEMETRY: '0' };
  },
  isTurn: hasTools,
  tools: {
    read: (path) => ({ call: 'read', input: { path } }),
    edit: (path, oldText, newText) => ({ call: 'edit', input: { path, edits: [{ oldText, newText }] } }),
    run: (command) => ({ call: 'bash', input: { command } }),
  },
};

export const claudeCode: Agent = {
  name: 'Claude Code',
  vendor: anthropic,
  command: [
    // Its install script puts this binary in the place of its launcher.
    join(PACKAGES, `@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude`),
    ...['--allowedTools', 'Read,Edit,Bash', '--permission-mode', 'acceptEdits', '-p'],
  ],
  setUp: (_, { origin, key }) => ({
    ANTHROPIC_BASE_URL: origin,
    ANTHROPIC_API_KEY: key,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  }),
  isTurn: hasTools,
  tools: {
    read: (file_path) => ({ call: 'Read', input: { file_path } }),
    edit: (file_path, old_string, new_string) => ({
      call: 'Edit',
      input: { file_path, old_string, new_string },
    }),
    run: (command) => ({ call: 'Bash', input: { command } }),
  },
};

const script = (tool: string, input: unknown) => ({
  call: 'exec',
  input: `text(await tools.${tool}(${JSON.stringify(input)}))`,
});

const codex: Agent = {
  name: 'Codex',
  vendor: responses,
  command: [join(PACKAGES, '.bin/codex'), 'exec', '--sandbox', 'danger-full-access'],
  setUp({ root }, { url, key }) {
    const config = [
      `openai_base_url = "${url}"`,
      'check_for_update_on_startup = false',
      'analytics.enabled = false',
      'feedback.enabled = false',
    ];
    writeFiles(root, { '.codex/config.toml': config.join('\n') });
    return { CODEX_API_KEY: key };
  },
  isTurn: ({ input }) => hasTools(input?.[0] ?? {}),
  tools: {
    // It has no tool that only reads.
    read: (path) => script('exec_command', { cmd: `cat ${path}` }),
    edit: (path, from, to) =>
      script('apply_patch', `*** Begin Patch\n*** Update File: ${path}\n@@\n-${from}\n+${to}\n*** End Patch`),
    run: (cmd) => script('exec_command', { cmd }),
  },
};

export const opencode: Agent = {
  name: 'opencode',
  vendor: compatible,
  command: ['opencode', 'run'],
  setUp: (sandbox, model) => installOpencode({ ...sandbox, model }, { snapshot: true }).env,
  isTurn: hasTools,
  tools: {
    read: (filePath) => ({ call: 'read', input: { filePath } }),
    edit: (filePath, oldString, newString) => ({ call: 'edit', input: { filePath, oldString, newString } }),
    run: (command) => ({ call: 'bash', input: { command, description: 'Adds a line' } }),
  },
};

export const PEERS = [pi, claudeCode, codex, opencode];
