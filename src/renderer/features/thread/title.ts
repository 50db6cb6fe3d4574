import type { Thread } from '../../../shared/thread.ts';

export const titleOf = ({ title }: Thread): string => title || 'Untitled thread';
