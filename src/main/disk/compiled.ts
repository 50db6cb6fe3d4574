import { z } from 'zod';

/** For a schema that parses in bulk: zod's generated code is four times as fast, and is made at the first use. */
export function compiledOnUse<Schema extends z.ZodType>(schema: Schema): () => Schema {
  let compiled: Schema | undefined;
  return () => (compiled ??= z.compile(schema, { strict: true }));
}
