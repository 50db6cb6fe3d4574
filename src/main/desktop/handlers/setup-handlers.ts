import type { setupCalls } from '../../../shared/ipc/setup-calls.ts';
import type { HandlerFactory } from './handlers.ts';

export const setupHandlers: HandlerFactory<typeof setupCalls> = ({ home }) => ({
  'setup.commands': async (to) => (await home.agents.slashMenu()).commands(to),
  'setup.mcpPrompts': async (to) => (await home.agents.slashMenu()).mcpPrompts(to),
  'setup.action': async ({ text, ...to }) => (await home.agents.slashMenu()).actionOf(text, to),
  'setup.context': async ({ id }) =>
    home.threads.read(id, (await import('../../conversation/setup/context-report.ts')).contextParts),
});
