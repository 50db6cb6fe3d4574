// Clients of a running server: plain requests, and AG-UI's own client.
import { randomUUID } from 'node:crypto';
import { HttpAgent } from '@ag-ui/client';
import { EventSchema } from '@ag-ui/core/schemas';

/** A 1×1 PNG. */
export const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';
export const imagePart = (value = PIXEL) => ({
  type: 'image',
  source: { type: 'data', value, mimeType: 'image/png' },
});

export const said = (content: unknown, id: string = randomUUID()) => ({ id, role: 'user' as const, content });

/** Each event as it was on the wire, checked against the protocol's schemas. */
export async function* eventsOf(response: Response) {
  let rest = '';
  for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
    const frames = (rest + text).split('\n\n');
    rest = frames.pop();
    for (const frame of frames)
      if (frame.startsWith('data: ')) yield EventSchema.parse(JSON.parse(frame.slice(6)));
  }
}

export const textOf = (events: { type: string; delta?: string }[]) =>
  events.flatMap(({ type, delta }) => (type === 'TEXT_MESSAGE_CONTENT' ? delta : [])).join('');

export function clientOf(url: string, token?: string) {
  const auth = token === undefined ? {} : { authorization: `Bearer ${token}` };
  const send = (method: string, path: string, body?: unknown, headers = {}) =>
    fetch(url + path, {
      method,
      headers: { ...auth, ...headers },
      body: typeof body === 'string' || body instanceof Uint8Array ? body : JSON.stringify(body),
    });

  async function call(...args: Parameters<typeof send>) {
    const response = await send(...args);
    const text = await response.text();
    return { status: response.status, body: text ? JSON.parse(text) : undefined };
  }

  const start = (threadId: string, messages: unknown[], more = {}) =>
    send('POST', '/v1/agui', { threadId, runId: randomUUID(), messages, ...more });

  return {
    send,
    call,
    start,
    get: async (path: string) => (await call('GET', path)).body,
    /** A whole run, or its refusal. */
    async run(...args: Parameters<typeof start>) {
      const response = await start(...args);
      const events = [];
      if (!response.ok) return { status: response.status, error: (await response.json()).error, events };
      for await (const event of eventsOf(response)) events.push(event);
      return { status: response.status, events, text: textOf(events), end: events.at(-1) };
    },
    /** The protocol's own client. A run of it fails on any event that is invalid or out of order, and on RUN_ERROR. */
    agent(threadId: string, initialMessages = []) {
      const agent = new HttpAgent({ url: `${url}/v1/agui`, headers: auth, threadId, initialMessages });
      async function run(parameters = {}, onText = () => {}) {
        const events = [];
        await agent.runAgent(parameters, {
          onEvent: ({ event }) => void events.push(event),
          onTextMessageContentEvent: onText,
        });
        for (const event of events) EventSchema.parse(event);
        if (events.at(-1).type !== 'RUN_FINISHED') throw new Error(JSON.stringify(events.at(-1)));
        return events;
      }
      return Object.assign(agent, {
        go: run,
        say(content: unknown, parameters = {}) {
          agent.addMessage(said(content));
          return run(parameters);
        },
        lines: () => agent.messages.map(({ role, content }) => `${role}: ${content ?? ''}`),
      });
    },
  };
}

/** Reads a stream up to its first text. `rest` reads on to the end, and `drop` hangs up. */
export async function untilText(response: Response) {
  const stream = eventsOf(response);
  const events = [];
  while (textOf(events) === '') events.push((await stream.next()).value);
  return {
    events,
    drop: () => stream.return(undefined),
    async rest() {
      for await (const event of stream) events.push(event);
      return events;
    },
  };
}
