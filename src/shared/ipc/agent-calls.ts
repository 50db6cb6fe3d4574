export const agentCalls = {};

export type AgentPush = never;
