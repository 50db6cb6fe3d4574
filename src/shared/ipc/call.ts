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
