export const AgentNotices = () => null;
