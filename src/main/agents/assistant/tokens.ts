/** Code and most languages come near this. Where it is too generous, the provider's refusal corrects it. */
const BYTES_PER_TOKEN = 3.5;

export const tokensIn = (bytes: number): number => Math.ceil(bytes / BYTES_PER_TOKEN);
export const tokensOf = (text: string): number => tokensIn(Buffer.byteLength(text));
export const bytesIn = (tokens: number): number => Math.floor(tokens * BYTES_PER_TOKEN);
