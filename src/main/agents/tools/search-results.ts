import { ripgrep } from '../../workspace/processes/ripgrep.ts';

export interface Search {
  args: string[];
  cwd?: string;
  input?: AsyncIterable<string>;
  signal: AbortSignal;
  limit: number;
  /** Turns a line of output into a line of the answer, or leaves it out. */
  present?: (line: string) => string | undefined;
}

/** Ripgrep's first `limit` lines, as a tool's answer. */
export async function searchResults({
  args,
  cwd,
  input,
  signal,
  limit,
  present = (line) => line,
}: Search): Promise<string> {
  const found: string[] = [];
  for await (const lines of ripgrep(args, { cwd, input, signal })) {
    found.push(...lines.flatMap((line) => present(line.replace(/\r$/, '')) ?? []));
    if (found.length > limit)
      return `${found.slice(0, limit).join('\n')}\n[Only the first ${limit} are shown. Narrow the search.]`;
  }
  return found.join('\n') || 'Nothing found.';
}
