import { join } from 'node:path';
import { installFromCondaForge, installFromNpm } from '../installers.mjs';

/**
 * opencode is among the project's own packages.
 * @param {string} folder
 */
export default function install(folder) {
  installFromNpm(folder, [
    '@agentclientprotocol/claude-agent-acp@0.117.1',
    '@agentclientprotocol/codex-acp@2.14.1',
    '@google/gemini-cli@0.72.0',
  ]);
  // Claude Code's sandbox needs it.
  installFromCondaForge(join(folder, 'tools'), ['socat']);
}
