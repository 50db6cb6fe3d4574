/** The match that begins at `at` if the pattern is sticky, or the first from there on if it is global. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}
