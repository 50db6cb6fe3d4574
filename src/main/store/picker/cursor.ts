import type { z } from 'zod';
import { ClewError } from '../../../shared/errors.ts';
import { parseJson } from '../../../shared/parse.ts';

export const writeCursor = (position: unknown): string =>
  Buffer.from(JSON.stringify(position)).toString('base64url');

export function readCursor<Position>(schema: z.ZodType<Position>, cursor: string): Position {
  const position = parseJson(schema, Buffer.from(cursor, 'base64url').toString());
  if (position === undefined) throw new ClewError('invalid', 'cursor: Not a cursor that Clew gave out');
  return position;
}
