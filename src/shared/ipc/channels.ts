export const CALL_CHANNEL = 'clew:call';
export const PUSH_CHANNEL = 'clew:push';

/** The address at which a window loads an image blob. */
export const blobUrl = (hash: string): string => `clew-blob://image/${hash}`;
