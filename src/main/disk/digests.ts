// Node's crypto takes 5 ms to load, and a command that only reads has no use for it.
import type { Hash } from 'node:crypto';

const crypto = () => process.getBuiltinModule('node:crypto');

/** In hexadecimal. */
export const sha256 = (data: string | Uint8Array): string => crypto().hash('sha256', data);

/** For data that comes in pieces. */
export const startSha256 = (): Hash => crypto().createHash('sha256');

export const randomHex = (bytes: number): string => crypto().randomBytes(bytes).toString('hex');
