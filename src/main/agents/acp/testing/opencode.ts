// The real opencode on a sandbox's PATH, talking to its model server and to nothing else.
import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { rgPath } from '@vscode/ripgrep';
import { quote } from 'shlex';
import type { Step } from '../../../testing/model-server.ts';
import { writeFiles, type Sandbox } from '../../../testing/sandbox.ts';

const PACKAGES = fileURLToPath(new URL('../../../../../node_modules', import.meta.url));
const DISABLED =
  'AUTOUPDATE MODELS_FETCH LSP_DOWNLOAD DEFAULT_PLUGINS CLAUDE_CODE EXTERNAL_SKILLS PROJECT_CONFIG';

/** With install scripts off, the binary is only in its platform's package. The baseline one runs on any x64. */
function opencodeBinary(): string {
  const platform = `opencode-${process.platform}-${process.arch}`;
  const paths = ['-baseline', '', '-baseline-musl', '-musl'].map((build) =>
    join(PACKAGES, platform + build, 'bin', 'opencode'),
  );
  const found = paths.find(existsSync);
  if (!found) throw new Error(`No ${platform} package is installed. Run npm run setup.`);
  return found;
}

/** Gives the variables to start Clew with, and a way to script the model that opencode asks. */
export function installOpencode(
  { root, env, model }: Pick<Sandbox, 'root' | 'env' | 'model'>,
  { snapshot = false } = {},
) {
  const bin = join(root, 'bin');
  mkdirSync(bin);
  // The sandbox keeps the real cache folder for Electron's sake, and opencode must not write there.
  const launcher = `#!/bin/sh\nXDG_CACHE_HOME="$HOME/.cache" exec ${quote(opencodeBinary())} "$@"\n`;
  writeFileSync(join(bin, 'opencode'), launcher, { mode: 0o755 });
  symlinkSync(rgPath, join(bin, 'rg'));
  // Without these two it would install its plug-in package.
  const config = join(root, '.config', 'opencode');
  mkdirSync(join(config, 'node_modules'), { recursive: true });
  const lock = { packages: { '': { dependencies: { '@opencode-ai/plugin': '*' } } } };
  writeFiles(config, { 'package-lock.json': JSON.stringify(lock) });

  const traits = {
    tool_call: true,
    modalities: { input: ['text', 'image'], output: ['text'] },
    limit: { context: 200_000, output: 8000 },
  };
  const settings = {
    ...{ autoupdate: false, share: 'disabled', snapshot, lsp: false, formatter: false },
    ...{ enabled_providers: ['mock'], model: 'mock/m', small_model: 'mock/m' },
    // Edits and commands are left at its defaults, under which only Clew's preset makes it ask.
    permission: { webfetch: 'deny', websearch: 'deny' },
    provider: {
      mock: {
        npm: '@ai-sdk/openai-compatible',
        options: { baseURL: model.url, apiKey: model.key },
        models: { m: traits, other: traits },
      },
    },
  };
  const script: Step[][] = [];
  // It asks for a title too, in a request with no tools.
  model.otherwise(({ tools }) => (tools?.length ? (script.shift() ?? ['Done.']) : ['A title']));

  return {
    env: {
      PATH: bin + delimiter + env.PATH,
      OPENCODE_PURE: '1',
      ...Object.fromEntries(DISABLED.split(' ').map((name) => [`OPENCODE_DISABLE_${name}`, '1'])),
      OPENCODE_CONFIG_CONTENT: JSON.stringify(settings),
    },
    reply: (...steps: Step[]) => void script.push(steps),
    /** The last request of a turn, without its system prompt. */
    lastRequest: () =>
      model.requests.findLast(({ tools }) => tools?.length)?.messages.filter(({ role }) => role !== 'system'),
  };
}
