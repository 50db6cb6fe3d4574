import type { Usage } from '../../../shared/log/content.ts';

/** Well before the three quarters at which requests are trimmed. */
export const NEARLY_FULL = 0.65;

export const contextTokens = (usage: Usage): number =>
  usage.context_tokens ?? usage.input_tokens + usage.output_tokens;

/** How full the model's window is, from 0 to 1. */
export const contextShare = (usage: Usage | null | undefined): number =>
  usage && usage.context_window > 0 ? Math.min(1, contextTokens(usage) / usage.context_window) : 0;
