// Sets up the scripted agent as a custom agent of a sandbox, and tells what it has heard.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { join as commandLine } from 'shlex';
import type { World } from '../../../testing/home.ts';
import { writeFiles, type Sandbox } from '../../../testing/sandbox.ts';
import { PRESETS } from '../presets/presets.ts';

export const AGENT_SCRIPT = fileURLToPath(new URL('scripted-agent.mjs', import.meta.url));

/** A settings entry that runs a script on the Node, or the Electron, that runs the tests. */
export const nodeProgram = (args: string[], env = {}) => ({
  command: process.execPath,
  args,
  env: { ELECTRON_RUN_AS_NODE: '1', ...env },
});

export function changeSettings({ home }: Pick<Sandbox, 'home'>, change: object) {
  const path = join(home, 'settings.json');
  const settings = existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {};
  writeFiles(home, { 'settings.json': JSON.stringify({ ...settings, ...change }) });
}

export const readNotes = (path: string) =>
  existsSync(path)
    ? readFileSync(path, 'utf8')
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line))
    : [];

/** A process that has died and waits to be reaped does not count. */
export function isRunning(pid: number): boolean {
  try {
    return !execFileSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' })
      .trim()
      .startsWith('Z');
  } catch {
    return false;
  }
}

export function scriptedAgent(sandbox: Pick<Sandbox, 'root' | 'home'>, traits = {}, env = {}) {
  const folder = join(sandbox.root, 'agent');
  const setTraits = (next: object) => writeFiles(folder, { 'traits.json': JSON.stringify(next) });
  setTraits(traits);
  writeFiles(folder, { 'script.json': '[]' });
  changeSettings(sandbox, {
    agents: { scripted: { label: 'Scripted', ...nodeProgram([AGENT_SCRIPT, folder], env) } },
  });
  const heard = (what: string) => readNotes(join(folder, 'heard.jsonl')).filter((note) => note.what === what);

  return {
    folder,
    setTraits,
    heard,
    /** Scripts the answers to the next prompts. */
    will: (...turns: unknown[][]) => writeFiles(folder, { 'script.json': JSON.stringify(turns) }),
    /** The text of each prompt that it was sent. */
    prompts: () => heard('session/prompt').map(({ prompt }) => prompt.map(({ text = '' }) => text).join('')),
    /** Those of its processes, and of their children, that are still there. */
    running: () => [...heard('start'), ...heard('child')].map(({ pid }) => pid).filter(isRunning),
  };
}

/** Puts the scripted agent on PATH under the name of a preset's program. */
export function asPreset(sandbox: Pick<Sandbox, 'root' | 'home' | 'env'>, id: string, traits = {}) {
  const scripted = scriptedAgent(sandbox, traits);
  const bin = join(sandbox.root, 'bin');
  const [program] = PRESETS.find((preset) => preset.id === id).commands;
  const command = commandLine([process.execPath, AGENT_SCRIPT, scripted.folder]);
  mkdirSync(bin, { recursive: true });
  writeFileSync(join(bin, program), `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec ${command}\n`, { mode: 0o755 });
  return { ...scripted, bin, env: { PATH: bin + delimiter + sandbox.env.PATH } };
}

/** The same, with a core that finds it. */
export function standIn(world: World, id: string, traits = {}, env = {}) {
  const scripted = asPreset(world, id, traits);
  return { ...scripted, core: world.reopen({ ...scripted.env, ...env }) };
}

/** Runs a turn, giving these decisions in order, and returns what was asked. */
export async function deciding(world: World, decisions: object[], { via = world.core, ...options } = {}) {
  const asked = [];
  const onUpdate = (id, { type, approval }) => {
    if (type !== 'approval' || !approval) return;
    const decision = decisions[asked.push(approval.action) - 1];
    queueMicrotask(() => via.turns.decide(id, approval.id, decision));
  };
  via.turns.on('update', onUpdate);
  const result = await world.say('Go', { via, agent: 'scripted', mode: 'ask', ...options });
  via.turns.off('update', onUpdate);
  return { asked, ...result };
}

/** It starts in the first. */
export const modes = (...ids: string[]) => ({
  currentModeId: ids[0],
  availableModes: ids.map((id) => ({ id, name: id })),
});

export const select = (id: string, category: string, ...values: string[]) => ({
  ...{ type: 'select', id, name: id, category, currentValue: values[0] },
  options: values.map((value) => ({ value, name: value })),
});

export const call = (toolCallId: string, fields: object) => ({
  sessionUpdate: 'tool_call',
  toolCallId,
  title: toolCallId,
  ...fields,
});

export const result = (toolCallId: string, text: string, status = 'completed') => ({
  sessionUpdate: 'tool_call_update',
  toolCallId,
  status,
  content: [{ type: 'content', content: { type: 'text', text } }],
});

export const permission = (
  toolCall: object,
  kinds = ['allow_always', 'allow_once', 'reject_always', 'reject_once'],
) => ({
  ask: 'session/request_permission',
  params: { toolCall, options: kinds.map((kind) => ({ kind, optionId: kind, name: kind })) },
});
