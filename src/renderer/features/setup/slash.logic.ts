import type { SlashCommand } from '../../../shared/slash.ts';

/** The name so far, while the text is no more than that. */
export const slashQuery = (text: string): string | undefined => /^\/([^\s/\\]*)$/.exec(text)?.[1];

/** By name alone, the whole name first and then its beginning. A loose match would take the Enter that sends a word. */
export function matching(commands: SlashCommand[], query: string): SlashCommand[] {
  const wanted = query.toLowerCase();
  const rankOf = ({ name }: SlashCommand) => {
    const lower = name.toLowerCase();
    if (lower.startsWith(wanted)) return lower === wanted ? 0 : 1;
    return [':', '_', '-', '.'].some((mark) => lower.includes(mark + wanted)) ? 2 : undefined;
  };
  const byRank = Map.groupBy(commands, rankOf);
  return ([0, 1, 2] as const).flatMap((rank) => byRank.get(rank) ?? []);
}
