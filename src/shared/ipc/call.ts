import type { z } from 'zod';

export interface Call<Input extends z.ZodType, Output> {
  input: Input;
  /** Never set: it only carries the type. */
  output?: Output;
}

/** Declares a call: `returns<Thread>()(z.object({ … }))`. */
export const returns =
  <Output = void>() =>
  <Input extends z.ZodType>(input: Input): Call<Input, Output> => ({ input });

/**
 * An answer of very many small objects. The bridge copies those one by one, twice over,
 * which holds up the window eight times as long as parsing them does.
 */
export interface Packed<Value> {
  json: string;
  /** Never set: it only carries the type. */
  value?: Value;
}

export const pack = <Value>(value: Value): Packed<Value> => ({ json: JSON.stringify(value) });

export const unpack = <Value>({ json }: Packed<Value>): Value => JSON.parse(json) as Value;
