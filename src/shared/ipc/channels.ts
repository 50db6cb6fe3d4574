export const CALL_CHANNEL = 'clew:call';
export const PUSH_CHANNEL = 'clew:push';

/** The address at which a window loads an image blob. */
export const blobUrl = (hash: string): string => `clew-blob://image/${hash}`;

/** The blobs that the window can load. */
export const SHOWN_IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/webp', 'image/gif'];
