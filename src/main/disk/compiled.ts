import { z } from 'zod';
import type { Parser } from '../../shared/parse.ts';

/** Generating code costs about as much as this many parses, which a command may never come to. */
const USES_BEFORE_COMPILING = 256;

/** For a schema that parses in bulk: zod's generated code is four times as fast. */
export function compiledOnUse<T>(schema: z.ZodType<T>): Parser<T> {
  let compiled: z.ZodType<T> | undefined;
  let uses = 0;
  return {
    safeParse: (value) =>
      ++uses < USES_BEFORE_COMPILING
        ? schema.safeParse(value, { jitless: true })
        : (compiled ??= z.compile(schema, { strict: true })).safeParse(value),
  };
}
