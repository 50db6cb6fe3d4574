export { useAgent } from './agent-store.ts';
export { AgentChooser } from './AgentChooser.tsx';
export { AgentModeChooser } from './AgentModeChooser.tsx';
export { AgentNotices } from './AgentNotices.tsx';
export { AgentSettings } from './AgentSettings.tsx';
export { McpSettings } from './McpSettings.tsx';
export { PlanCard } from './PlanCard.tsx';
export { ProgramMessage } from './ProgramMessage.tsx';
