export const AgentChooser = () => null;
