// The prompts of MCP servers as commands, named as Claude Code names them.
import type { Prompt } from '@modelcontextprotocol/client';
import type { McpSite } from '../../../shared/agents.ts';
import { ClewError } from '../../../shared/errors.ts';
import type { Slash, SlashCommand } from '../../../shared/slash.ts';
import { askTrust } from '../../agents/mcp/ask-trust.ts';
import { readBlocks } from '../../agents/mcp/content-blocks.ts';
import { siteOf } from '../../agents/mcp/server-catalog.ts';
import { unlessAborted } from '../../agents/unless-aborted.ts';
import { restOf, wordsOf } from '../../workspace/setup/placeholders.ts';
import type { AttemptSetup, SetupHost } from './attempt-setup.ts';

const nameOf = (server: string, prompt = '') => `mcp__${server}__${prompt}`.replace(/[\s/\\]/g, '_');

const hintOf = ({ arguments: wanted = [] }: Prompt) =>
  wanted.map(({ name, required }) => (required ? `<${name}>` : `[${name}]`)).join(' ');

/** Starts the servers. One that fails is left out, and Settings says why. */
export async function listMcpPrompts(host: SetupHost, site: McpSite): Promise<SlashCommand[]> {
  const servers = await host.mcp();
  const lists = servers.enabled(site).map(async ({ name: server }) =>
    (await servers.prompts(server, site).catch(() => [])).map((prompt) => ({
      name: nameOf(server, prompt.name),
      description: prompt.description ?? prompt.title ?? '',
      hint: hintOf(prompt) || undefined,
      origin: server,
    })),
  );
  return (await Promise.all(lists)).flat();
}

/** In the order declared, and the last takes the rest. */
function argumentsOf(prompt: Prompt, { name, argument }: Slash): Record<string, string> {
  const words = wordsOf(argument);
  const wanted = prompt.arguments ?? [];
  const values = wanted.map((_, at) => (at === wanted.length - 1 ? restOf(argument, at) : words[at]));
  if (wanted.some(({ required }, at) => required && !values[at]))
    throw new ClewError('invalid', `An argument is missing. Write /${name} ${hintOf(prompt)}`);
  return Object.fromEntries(wanted.flatMap((each, at) => (values[at] ? [[each.name, values[at]]] : [])));
}

export async function renderMcpPrompt({ host, attempt }: AttemptSetup, slash: Slash) {
  if (!attempt.mcp || !slash.name.startsWith('mcp__')) return undefined;
  const { signal, masker } = attempt;
  const servers = await host.mcp();
  const site = siteOf(attempt);
  await attempt.ready;
  await askTrust(servers, attempt);
  for (const { name: server } of servers
    .enabled(site)
    .filter(({ name }) => slash.name.startsWith(nameOf(name)))) {
    const prompts = await unlessAborted(servers.prompts(server, site), signal);
    const prompt = prompts.find(({ name }) => nameOf(server, name) === slash.name);
    if (!prompt) continue;
    const asked = servers.prompt({ server, prompt: prompt.name, site }, argumentsOf(prompt, slash));
    const [blocks] = await Promise.all([unlessAborted(asked, signal), masker.refresh()]);
    const { output, attachments } = await readBlocks(host.stores.commandHost.blobs, blocks, masker);
    const text = prompt.arguments?.length ? output : `${output}\n\n${slash.argument}`.trimEnd();
    return { name: slash.name, source: `the MCP server ${server}`, text, attachments };
  }
  return undefined;
}
