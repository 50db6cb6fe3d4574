export { useAgent, useAgents } from './agent-store.ts';
export { AgentChooser } from './AgentChooser.tsx';
export { AgentNotices } from './AgentNotices.tsx';
export { AgentOptionChooser } from './AgentOptionChooser.tsx';
export { AgentSettings } from './AgentSettings.tsx';
export { McpSettings } from './McpSettings.tsx';
export { isMainOption, shownOptions } from './options.logic.ts';
export { PlanCard } from './PlanCard.tsx';
export { ProgramMessage } from './ProgramMessage.tsx';
