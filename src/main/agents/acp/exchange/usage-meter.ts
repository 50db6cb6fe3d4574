// What an agent tells of its context, its tokens and its cost, as the usage of the replies that are saved.
import type { PromptResponse, UsageUpdate } from '@agentclientprotocol/sdk';
import { z } from 'zod';
import type { Usage } from '../../../../shared/log/content.ts';
import type { ThreadReader } from '../../../store/threads/thread-reader.ts';

const SEARCHED_REPLIES = 500;

/** What the agent's conversation has cost in the turns already saved, if that is known. */
export interface Spending {
  usd: number | undefined;
}

/** What the agent last said that its conversation had cost. It counts on from there when it is resumed. */
export function spentBy(agent: string, thread: ThreadReader): number | undefined {
  for (const entry of thread.before(Infinity, ['assistant']).take(SEARCHED_REPLIES)) {
    if (entry.type !== 'message' || entry.role !== 'assistant' || entry.model !== agent) continue;
    if (entry.usage?.conversation_usd !== undefined) return entry.usage.conversation_usd;
  }
  return undefined;
}

/** The tokens of a whole prompt. It is not yet in the stable protocol, and the presets all send it. */
const Totals = z.object({
  usage: z.object({
    totalTokens: z.number(),
    outputTokens: z.number(),
    cachedReadTokens: z.number().nullish(),
  }),
});

export class UsageMeter {
  readonly #spending: Spending;
  #latest: UsageUpdate | undefined;
  #isNews = false;
  #total: number | undefined;
  #tokens: { input: number; cached: number; output: number } | undefined;
  /** The input that saved replies of this exchange account for. */
  #counted = 0;

  constructor(spending: Spending) {
    this.#spending = spending;
  }

  update(update: UsageUpdate): void {
    this.#latest = update;
    this.#isNews = true;
    if (update.cost?.currency === 'USD') this.#total = update.cost.amount;
  }

  addTotals(response: PromptResponse): void {
    const usage = Totals.safeParse(response).data?.usage;
    if (!usage) return;
    const { input = 0, cached = 0, output = 0 } = this.#tokens ?? {};
    this.#tokens = {
      // Agents differ in whether their `inputTokens` includes what was cached.
      input: input + usage.totalTokens - usage.outputTokens,
      cached: cached + (usage.cachedReadTokens ?? 0),
      output: output + usage.outputTokens,
    };
    this.#isNews = true;
  }

  /** What has been told since the last call. Until the totals come, the context stands for a reply's input. */
  take(): Usage | undefined {
    if (!this.#latest || !this.#isNews) return undefined;
    const { used, size } = this.#latest;
    const tokens = this.#tokens;
    const input_tokens = tokens ? Math.max(tokens.input - this.#counted, 0) : used;
    this.#counted = tokens ? 0 : this.#counted + used;
    this.#tokens = undefined;
    this.#isNews = false;
    return {
      input_tokens,
      cached_tokens: tokens?.cached ?? 0,
      output_tokens: tokens?.output ?? 0,
      cost_usd: this.#takeCost(),
      context_window: size,
      context_tokens: tokens && used,
      conversation_usd: this.#total,
    };
  }

  #takeCost(): number | null {
    const [before, total] = [this.#spending.usd, this.#total];
    this.#spending.usd = total ?? before;
    if (total === undefined || before === undefined) return null;
    // A total that has fallen was counted anew.
    return total < before ? total : total - before;
  }
}
