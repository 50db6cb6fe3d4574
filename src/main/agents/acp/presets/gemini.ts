import { readFileSync } from 'node:fs';
import type { SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk';
import { lookupNamed } from '../../../../shared/lookup-tools.ts';
import { keysOf, type Preset } from './preset.ts';

const MODE_CHANGE = /^\[MODE_UPDATE\] (\w+)$/;
const FOLDER = /^\[(?:current working directory|in) (.+?)\]/;
const PLAN_FILE = /^Requesting plan approval for: (.+\.md)$/;

const UNTRUSTED =
  'Gemini CLI starts no MCP server in a folder that it does not trust. Run `gemini` there once, and trust it.';

/** It tells of a new mode in the text of its reply. */
function translateUpdate(update: SessionUpdate): SessionUpdate {
  if (update.sessionUpdate !== 'agent_message_chunk' || update.content.type !== 'text') return update;
  const currentModeId = MODE_CHANGE.exec(update.content.text)?.[1];
  return currentModeId ? { sessionUpdate: 'current_mode_update', currentModeId } : update;
}

/** It gives no call's input: a command is only in the title, and a plan in a file that the title names. */
function translateCall({
  toolCallId,
  kind,
  status,
  title,
  content,
}: ToolCallUpdate): Partial<ToolCallUpdate> {
  // A call's id begins with its tool's name.
  const [name = ''] = toolCallId.split('__');
  if (lookupNamed(name)) return { name };
  if (!title || status === 'completed') return {};
  if (kind === 'execute') {
    const [first] = content ?? [];
    const remark = first?.type === 'content' && first.content.type === 'text' ? first.content.text : '';
    return { rawInput: { command: title, cwd: FOLDER.exec(remark)?.[1] }, content: [] };
  }
  const path = toolCallId.startsWith('exit_plan_mode') ? PLAN_FILE.exec(title)?.[1] : undefined;
  if (path === undefined) return {};
  try {
    return { kind: 'switch_mode', rawInput: { plan: readFileSync(path, 'utf8') } };
  } catch {
    // The question then shows the file's name.
    return {};
  }
}

export const gemini: Preset = {
  id: 'gemini',
  label: 'Gemini CLI',
  commands: ['gemini'],
  args: ['--acp'],
  package: '@google/gemini-cli',
  keys: keysOf(/^(GEMINI|GOOGLE)_/),
  asking: () => ({ modes: ['default', 'plan'], plan: 'plan' }),
  quirks: {
    node: '20',
    // It takes the protocol's "not found" for a failure, and so could create no file through Clew.
    ownFiles: true,
    dropsImages: true,
    forgetsUnfinished: true,
    trust: { mode: 'autoEdit', note: UNTRUSTED },
    translateUpdate,
    translateCall,
  },
};
