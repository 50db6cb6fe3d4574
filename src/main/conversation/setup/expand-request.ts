// Turns a message that names a command, a skill or an MCP prompt into what is sent, for any agent.
import { PROMPT_BYTES } from '../../../shared/limits.ts';
import type { Expansion } from '../../../shared/log/setup.ts';
import { parseSlash, type Slash } from '../../../shared/slash.ts';
import { expansionOf } from '../../agents/history/as-sent.ts';
import { isReply, requestOf } from '../../agents/history/thread-events.ts';
import { clipText } from '../../store/blobs/stored-text.ts';
import { typedAs } from '../../workspace/setup/catalog.ts';
import type { AttemptSetup } from './attempt-setup.ts';
import { renderMcpPrompt } from './mcp-prompts.ts';
import { renderTemplate } from './render-template.ts';
import { useSkill } from './skills.ts';

type Sent = Pick<Expansion, 'name' | 'source' | 'text' | 'attachments'>;

async function render(setup: AttemptSetup, slash: Slash): Promise<Sent | undefined> {
  const template = typedAs(await setup.catalog(), slash.name);
  if (!template) return renderMcpPrompt(setup, slash);
  const use = { argument: slash.argument, by: 'user' } as const;
  const text = await (template.kind === 'skill' ? useSkill : renderTemplate)(setup, template, use);
  return { name: template.name, source: template.file.path, text };
}

/** A name that is unknown, or among the agent's `own`, is sent as typed. A retry sends what the first attempt did. */
export async function expandRequest(setup: AttemptSetup, own: string[] = []): Promise<void> {
  const { thread, prompt, remote, save } = setup.attempt;
  if (remote) return;
  for (const message of requestOf(thread, prompt)) {
    const slash = message.slash && parseSlash(message.text);
    if (!slash || own.includes(slash.name) || expansionOf(thread, message)) continue;
    const sent = thread.after(message.seq, ['assistant']).some(isReply)
      ? undefined
      : await render(setup, slash);
    if (sent?.text.trim() || sent?.attachments)
      await save({
        type: 'expansion',
        message_id: message.id,
        ...sent,
        text: clipText(sent.text, PROMPT_BYTES),
      });
  }
}
