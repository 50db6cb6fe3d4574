export const apiCalls = {};

export type ApiPush = never;
