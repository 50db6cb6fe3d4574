import { z } from 'zod';
import manifest from '../../../package.json' with { type: 'json' };
import type { Route } from './route.ts';

const Failure = z.object({ error: z.object({ code: z.string(), message: z.string() }) });

/** Responses also use zod's input form: its output form would forbid the fields that a later release may add. */
function schemaOf(schema: z.ZodType) {
  const { $schema, ...rest } = z.toJSONSchema(schema, { io: 'input' });
  return rest;
}

const json = (schema: z.ZodType) => ({ 'application/json': { schema: schemaOf(schema) } });

function parametersOf(place: 'path' | 'query' | 'header', schema: z.ZodType | undefined) {
  if (!schema) return [];
  const { properties = {}, required = [] } = schemaOf(schema);
  return Object.entries(properties).map(([name, property]) => ({
    name,
    in: place,
    required: required.includes(name),
    schema: property,
  }));
}

function operationOf({ name, summary, params, query, headers, body, status, answer }: Route) {
  const content = typeof answer === 'string' ? { [answer]: {} } : answer ? json(answer) : undefined;
  return {
    operationId: name,
    summary,
    parameters: [
      ...parametersOf('path', params),
      ...parametersOf('query', query),
      ...parametersOf('header', headers),
    ],
    requestBody: body && { required: !body.safeParse({}).success, content: json(body) },
    responses: {
      [status ?? (content ? 200 : 204)]: { description: 'Done', content },
      default: { $ref: '#/components/responses/Failure' },
    },
  };
}

export function openApiDocument(routes: Route[]) {
  const paths = Map.groupBy(routes, ({ path }) => path)
    .entries()
    .map(
      ([path, own]) => [path, Object.fromEntries(own.map((one) => [one.method, operationOf(one)]))] as const,
    );
  return {
    openapi: '3.1.0',
    info: { title: 'Clew', version: manifest.version },
    security: [{ token: [] }],
    paths: Object.fromEntries(paths),
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
      responses: { Failure: { description: 'Refused or failed', content: json(Failure) } },
    },
  };
}
