export const searchCalls = {};

export type SearchPush = never;
