// A route is declared once: its schemas check the request, type the handler and make the OpenAPI document.
import type { HttpBindings } from '@hono/node-server';
import type { Context } from 'hono';
import { z } from 'zod';
import { API_LIMITS, PAGE_ENTRIES } from '../../shared/limits.ts';
import { parseInput } from '../../shared/parse.ts';
import type { Caller } from '../store/settings/api-tokens.ts';
import type { Api } from './api.ts';
import { readJsonBody } from './read-body.ts';

export interface HttpEnv {
  Bindings: HttpBindings;
  Variables: { caller: Caller };
}
export type HttpContext = Context<HttpEnv>;

type MediaType = `${string}/${string}`;
/** The schema of a JSON answer, the media type of another kind, or null for none. */
type Answer = z.ZodType | MediaType | null;
type Result<Kind extends Answer> = Kind extends z.ZodType
  ? z.infer<Kind> | Response
  : Kind extends null
    ? unknown
    : Response;

export interface Route {
  /** The operation's id in the OpenAPI document. */
  name: string;
  method: 'get' | 'post' | 'patch' | 'delete';
  /** With `{name}` for each parameter. */
  path: string;
  summary: string;
  params?: z.ZodType;
  query?: z.ZodType;
  /** By their names in lower case. */
  headers?: z.ZodType;
  body?: z.ZodType;
  maxBytes?: number;
  status?: 201;
  answer: Answer;
  respond(http: HttpContext, api: Api): Promise<Response>;
}

interface Request<Params, Query, Headers, Body> extends Api {
  caller: Caller;
  params: Params;
  query: Query;
  headers: Headers;
  body: Body;
  http: HttpContext;
}

interface Definition<Params, Query, Headers, Body, Kind extends Answer> extends Omit<Route, 'respond'> {
  params?: z.ZodType<Params>;
  query?: z.ZodType<Query>;
  headers?: z.ZodType<Headers>;
  body?: z.ZodType<Body>;
  answer: Kind;
  handle(request: Request<Params, Query, Headers, Body>): Promise<Result<Kind>>;
}

/** A part that a route has no schema for is typed `never`, so its handler cannot use it. */
const partOf = <T>(schema: z.ZodType<T> | undefined, input: () => unknown) =>
  (schema && parseInput(schema, input())) as T;

export function route<Kind extends Answer, Params = never, Query = never, Headers = never, Body = never>(
  definition: Definition<Params, Query, Headers, Body, Kind>,
): Route {
  const { params, query, headers, body, answer, status, maxBytes = API_LIMITS.requestBytes } = definition;
  return {
    ...definition,
    async respond(http, api) {
      const json = body && (await readJsonBody(http.env.incoming, maxBytes));
      const result: unknown = await definition.handle({
        ...api,
        http,
        caller: http.get('caller'),
        params: partOf(params, () => http.req.param()),
        query: partOf(query, () => http.req.query()),
        headers: partOf(headers, () => http.req.header()),
        body: partOf(body, () => json),
      });
      if (answer === null) return http.body(null, 204);
      return result instanceof Response ? result : http.json(result, status);
    },
  };
}

export const ById = z.object({ id: z.string() });

/** A whole number in a query. */
export const wholeNumber = (least: number) =>
  z.preprocess(
    (text) => (typeof text === 'string' && /^\d+$/.test(text) ? Number(text) : text),
    z.int({ error: `Expected a whole number from ${least}` }).min(least),
  );

export const PageSize = wholeNumber(1)
  .overwrite((size) => Math.min(size, PAGE_ENTRIES))
  .describe(`More than ${PAGE_ENTRIES} counts as ${PAGE_ENTRIES}`);

export const listOf = <Item extends z.ZodType>(item: Item) => z.object({ items: z.array(item) });
