// A scripted model on loopback. A reply can be held mid-stream, so no test has to race it.
// It speaks Chat Completions, or as one of `vendors/`, and refuses what that vendor would.
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { TITLE_INSTRUCTIONS } from '../agents/assistant/title/title-text.ts';
import { compatible, type ModelRequest } from './vendors/chat.ts';
import type { ReplyWriter } from './vendors/vendor.ts';

/** A point in a reply at which the stream waits until `open` is called. */
export function gate() {
  let open!: () => void;
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { open, opened };
}

interface Refusal {
  status: number;
  message: string;
  headers?: Record<string, string>;
  details?: object[];
}

export type Step =
  | string
  | { reasoning: string }
  | { call: string; input: unknown; id?: string }
  | ReturnType<typeof gate>
  /** Drops the connection. */
  | { cut: true }
  /** Answers with an HTTP error; must be the only step. */
  | Refusal
  | { finish: string }
  | { inputTokens: number };

export type { ModelRequest };
export type ModelServer = Awaited<ReturnType<typeof startModelServer>>;

export async function startModelServer({ key = 'test-key', vendor = compatible } = {}) {
  const script: Step[][] = [];
  const requests: ModelRequest[] = [];
  const paths: string[] = [];
  const times: { asked: number; answered: number }[] = [];
  const refusals: string[] = [];
  const titleRequests: ModelRequest[] = [];
  let otherwise: (request: ModelRequest) => Step[] = () => ['Done.'];
  let titles: typeof otherwise = () => [{ status: 404, message: 'No title is scripted' }];

  const server = createServer(async (request, response) => {
    const time = { asked: performance.now(), answered: NaN };
    const refuse = (status: number, message: string, { headers, details }: Partial<Refusal> = {}) =>
      void response
        .writeHead(status, { 'content-type': 'application/json', ...headers })
        .end(JSON.stringify(vendor.error?.(message) ?? { error: { message, details } }));
    if (request.headers.upgrade) return refuse(426, 'Only HTTP is spoken here');
    const [path = ''] = request.url!.split('?');
    const page = vendor.pages[path];
    if (!page && !vendor.chatPath.test(path)) return refuse(404, 'Nothing here');

    const given = vendor.keyHeader
      ? request.headers[vendor.keyHeader]
      : request.headers.authorization?.slice('Bearer '.length);
    const guarded = !vendor.publicPages || !page;
    if (guarded && given !== key && (given !== undefined || vendor.needsKey))
      return refuse(401, 'Incorrect API key provided');
    const body = (request.method === 'POST' ? await json(request) : {}) as ModelRequest;
    if (page) {
      const answer = page(body) as Refusal | Record<never, never>;
      return 'status' in answer
        ? refuse(answer.status, answer.message)
        : void response.end(JSON.stringify(answer));
    }

    const forTitle = !body.tools && JSON.stringify(body).includes(TITLE_INSTRUCTIONS);
    (forTitle ? titleRequests : requests).push(body);
    if (!forTitle) {
      paths.push(path);
      times.push(time);
    }
    const refusal = vendor.rules.map((rule) => rule(body)).find(Boolean);
    if (refusal) {
      refusals.push(refusal);
      return refuse(400, refusal);
    }
    const steps = forTitle ? titles(body) : (script.shift() ?? otherwise(body));
    const [first] = steps;
    if (typeof first === 'object' && 'status' in first) return refuse(first.status, first.message, first);
    response.writeHead(200, { 'content-type': vendor.contentType ?? 'text/event-stream' });
    const write = (text: string) => new Promise<void>((resolve) => response.write(text, () => resolve()));
    await play(steps, vendor.writer(write, body, times.length), response);
    time.answered = performance.now();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as { port: number }).port}`;

  async function close() {
    server.closeAllConnections();
    await new Promise((resolve) => server.close(resolve));
  }

  return {
    origin,
    url: `${origin}/v1`,
    key,
    requests,
    /** The path of each request. */
    paths,
    /** When each request began to arrive, and when its reply ended. */
    times,
    /** Why it refused each request that broke one of the vendor's rules. */
    refusals,
    /** Scripts the next unanswered request. */
    reply: (...steps: Step[]) => void script.push(steps),
    /** Answers once the script has run out. */
    otherwise: (answer: typeof otherwise) => void (otherwise = answer),
    /** Requests for a title come at their own time, so they stay out of `requests` and take nothing from the script. */
    titleRequests,
    titles: (answer: typeof titles) => void (titles = answer),
    close,
    [Symbol.asyncDispose]: close,
  };
}

async function play(steps: Step[], writer: ReplyWriter, response: ServerResponse) {
  const ending = { finish: undefined as string | undefined, inputTokens: 100, calls: 0 };
  for (const step of steps) {
    if (typeof step === 'string') await writer.text(step);
    else if ('reasoning' in step) await writer.reasoning(step.reasoning);
    else if ('opened' in step) await step.opened;
    else if ('cut' in step) return void response.socket?.end();
    else if ('call' in step) {
      const json = typeof step.input === 'string' ? step.input : JSON.stringify(step.input);
      await writer.call({ name: step.call, json, id: step.id, index: ending.calls++ });
    } else Object.assign(ending, step);
  }
  await writer.end(ending);
  response.end();
}
