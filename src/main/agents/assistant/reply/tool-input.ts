// Takes a call's input as the model meant it. Small models, and servers that parse their output, get types wrong.
import type { JSONSchema7, JSONSchema7Definition } from '@ai-sdk/provider';
import { z } from 'zod';
import { parseJson } from '../../../../shared/parse.ts';

const Fields = z.record(z.string(), z.unknown());

/** What a string must hold to stand for a value of each type. */
const QUOTED = {
  integer: z.int(),
  number: z.number(),
  boolean: z.boolean(),
  array: z.array(z.unknown()),
  object: Fields,
};

/** Undefined if it is not JSON. Some servers encode it twice, or send nothing for no arguments. */
export function readInput(json: string): unknown {
  const input = parseJson(z.unknown(), json.trim() || '{}');
  if (input === null) return {};
  return typeof input === 'string' ? (parseJson(Fields, input) ?? input) : input;
}

/** Changes only what the schema would refuse. What cannot be mended is left for the tool to explain. */
export function coerceInput(value: unknown, schema: JSONSchema7Definition | undefined): unknown {
  if (typeof schema !== 'object' || typeof schema.type !== 'string' || schema.type === 'null') return value;
  const { type, items } = schema;
  if (type === 'string')
    return typeof value === 'number' || typeof value === 'boolean' ? String(value) : value;

  const text = typeof value === 'string' && type === 'boolean' ? value.toLowerCase() : value;
  const typed = typeof text === 'string' ? (parseJson<unknown>(QUOTED[type], text) ?? value) : value;
  if (Array.isArray(typed))
    return Array.isArray(items) ? typed : typed.map((item) => coerceInput(item, items));
  const fields = type === 'object' ? Fields.safeParse(typed).data : undefined;
  return fields ? coerceFields(fields, schema) : typed;
}

function coerceFields(fields: Record<string, unknown>, { properties = {}, required = [] }: JSONSchema7) {
  return Object.fromEntries(
    Object.entries(fields)
      .map(([name, value]) => [name, coerceInput(value, properties[name])] as const)
      .filter(([name, value]) => required.includes(name) || !standsForNothing(value, properties[name])),
  );
}

/** A model that feels bound to give every field fills in the ones that it does not want. */
function standsForNothing(value: unknown, schema: JSONSchema7Definition | undefined): boolean {
  if (typeof schema !== 'object' || typeof schema.type !== 'string' || schema.type === 'null') return false;
  if (value === 0) return (schema.minimum ?? 0) > 0;
  return value === null || (schema.type !== 'string' && (value === '' || value === 'null'));
}
