/** `npm test` runs a short slice of each campaign, and `npm run stress` all of it. */
export const IS_FULL = import.meta.env.MODE === 'stress';

export const scaled = <T>(slice: T, full: T): T => (IS_FULL ? full : slice);
