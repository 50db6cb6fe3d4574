import { installFromNpm } from '../installers.mjs';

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
}
