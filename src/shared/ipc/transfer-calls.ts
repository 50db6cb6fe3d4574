export const transferCalls = {};

export type TransferPush = never;
