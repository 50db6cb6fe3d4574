// A scripted model on loopback that speaks Chat Completions. A reply can be held mid-stream, so no test has to race it.
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';

/** A point in a reply at which the stream waits until `open` is called. */
export function gate() {
  let open!: () => void;
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { open, opened };
}

export type Step =
  | string
  | { reasoning: string }
  | { call: string; input: unknown; id?: string }
  | ReturnType<typeof gate>
  /** Drops the connection. */
  | { cut: true }
  /** Answers with an HTTP error; must be the only step. */
  | { status: number; message: string; headers?: Record<string, string> }
  | { finish: string }
  | { inputTokens: number };

export interface ModelRequest {
  model: string;
  messages: { role: string; content: unknown; tool_calls?: { id: string }[]; tool_call_id?: string }[];
  tools?: { function: { name: string } }[];
}

export type ModelServer = Awaited<ReturnType<typeof startModelServer>>;

export async function startModelServer({ key = 'test-key' } = {}) {
  const script: Step[][] = [];
  const requests: ModelRequest[] = [];
  let otherwise: (request: ModelRequest) => Step[] = () => ['Done.'];

  const server = createServer(async (request, response) => {
    if (!request.url?.startsWith('/v1/')) return refuse(response, 404, 'Nothing here');
    const { authorization } = request.headers;
    if (authorization && authorization !== `Bearer ${key}`)
      return refuse(response, 401, 'Incorrect API key provided');
    if (request.method === 'GET')
      return response.end(JSON.stringify({ data: [{ id: 'test-model' }, { id: 'other-model' }] }));
    const body = (await json(request)) as ModelRequest;
    requests.push(body);
    await play(script.shift() ?? otherwise(body), response, requests.length);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as { port: number }).port}`;

  return {
    origin,
    url: `${origin}/v1`,
    key,
    requests,
    /** Scripts the next unanswered request. */
    reply: (...steps: Step[]) => void script.push(steps),
    /** Answers once the script has run out. */
    otherwise: (answer: typeof otherwise) => void (otherwise = answer),
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

function refuse(response: ServerResponse, status: number, message: string, headers = {}) {
  response
    .writeHead(status, { 'content-type': 'application/json', ...headers })
    .end(JSON.stringify({ error: { message } }));
}

async function play(steps: Step[], response: ServerResponse, number: number) {
  const [first] = steps;
  if (typeof first === 'object' && 'status' in first)
    return refuse(response, first.status, first.message, first.headers);
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  const send = (chunk: object) =>
    new Promise((resolve) =>
      response.write(`data: ${JSON.stringify({ id: `reply-${number}`, ...chunk })}\n\n`, resolve),
    );
  const delta = (fields: object, finish_reason?: string) =>
    send({ choices: [{ index: 0, delta: fields, finish_reason }] });

  let calls = 0;
  let finish: string | undefined;
  let prompt_tokens = 100;
  for (const step of steps) {
    if (typeof step === 'string') await delta({ content: step });
    else if ('reasoning' in step) await delta({ reasoning_content: step.reasoning });
    else if ('opened' in step) await step.opened;
    else if ('cut' in step) return void response.socket?.end();
    else if ('finish' in step) ({ finish } = step);
    else if ('inputTokens' in step) prompt_tokens = step.inputTokens;
    else if ('call' in step) {
      const call = {
        name: step.call,
        arguments: typeof step.input === 'string' ? step.input : JSON.stringify(step.input),
      };
      await delta({
        tool_calls: [
          { index: calls, id: step.id ?? `call_${number}_${calls}`, type: 'function', function: call },
        ],
      });
      calls++;
    }
  }
  await delta({}, finish ?? (calls > 0 ? 'tool_calls' : 'stop'));
  await send({
    choices: [],
    usage: { prompt_tokens, completion_tokens: 20, total_tokens: prompt_tokens + 20 },
  });
  response.end('data: [DONE]\n\n');
}
