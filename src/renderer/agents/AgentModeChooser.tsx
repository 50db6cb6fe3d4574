export const AgentModeChooser = () => null;
