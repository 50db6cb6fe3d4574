import { useEffect } from 'react';
import { create } from 'zustand';
import { isExternalAgent, type AgentView } from '../../../shared/agents.ts';
import { messageOf } from '../../../shared/errors.ts';
import { call, onPush } from '../../bridge/client.ts';

interface AgentState {
  /** Null until they are first needed. */
  agents: AgentView[] | null;
  /** Why they cannot be listed. */
  problem: string | null;
}

const useAgentState = create<AgentState>(() => ({ agents: null, problem: null }));

export const setAgents = (agents: AgentView[]): void => useAgentState.setState({ agents, problem: null });

const refresh = () =>
  void call('agents.list', undefined).then(setAgents, (error: unknown) =>
    useAgentState.setState({ problem: messageOf(error) }),
  );

/** Reloads the list whenever a component starts to use it, since an agent may have been installed meanwhile. */
export function useAgents(enabled = true): AgentState {
  useEffect(() => {
    if (!enabled) return undefined;
    refresh();
    return onPush('agents.changed', refresh);
  }, [enabled]);
  return useAgentState();
}

/** Undefined for a built-in agent. */
export const useAgent = (id: string): AgentView | undefined =>
  useAgents(isExternalAgent(id)).agents?.find((agent) => agent.id === id);
