/** From a line of backticks to the next that is at least as long, or else to the end. */
const FENCED = /^(`{3,})[^`\n]*\n[^]*?(?:^\1`*$|(?![^]))/gm;

/** Cuts a prompt into prose and fenced code. Joined, the parts are the prompt as it was typed. */
export function splitAtFences(text: string): { text: string; isCode: boolean }[] {
  const edges = [0, ...text.matchAll(FENCED).flatMap(({ 0: code, index }) => [index, index + code.length])];
  return edges
    .map((start, place) => ({ text: text.slice(start, edges[place + 1]), isCode: place % 2 === 1 }))
    .filter((part) => part.text !== '');
}
