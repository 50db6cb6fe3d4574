// Writes a log directly, as another machine or a person might have.
import { FORMAT_VERSION } from '../../shared/log/events.ts';
import { sha256 } from '../disk/sha256.ts';
import { writeFiles } from './sandbox.ts';

export const AT = '2026-01-01T00:00:00.000Z';

export const prompt = (text: string, fields = {}) =>
  ({
    type: 'message',
    role: 'user',
    id: 'prompt',
    session_id: null,
    text,
    agent: 'assistant',
    model: null,
    project: null,
    attachments: [],
    ...fields,
  }) as const;

export const reply = (text: string, fields = {}) =>
  ({ type: 'message', role: 'assistant', id: 'reply', session_id: null, text, ...fields }) as const;

/** Turns of a question and an answer, numbered from 1. */
export const turns = (count: number) =>
  Array.from({ length: count }, (_, index) => [
    prompt(`Question ${index + 1}`),
    reply(`Answer ${index + 1}`),
  ]).flat();

export function logText(events: object[], header = {}, at = AT): string {
  const first = {
    type: 'thread',
    version: FORMAT_VERSION,
    created_at: at,
    user_id: 'local',
    agent: 'assistant',
    client_thread_id: null,
    forked_from: null,
    ...header,
  };
  const lines = [first, ...events.map((event, index) => ({ seq: index + 1, at, ...event }))];
  return lines.map((line) => `${JSON.stringify(line)}\n`).join('');
}

export function writeThread(home: string, id: string, events: object[], header = {}, at = AT) {
  writeFiles(home, { [`threads/${id}.jsonl`]: logText(events, header, at) });
}

/** A long text as an event holds it, with a preview. */
export function writeLongText(home: string, whole: string) {
  const full = { hash: sha256(whole), size: Buffer.byteLength(whole) };
  writeFiles(home, { [`threads/blobs/${full.hash}`]: whole });
  return { text: `${whole.slice(0, 1024)}\n[…]\n${whole.slice(-1024)}`, full };
}
