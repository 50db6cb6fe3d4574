// How a vendor's API differs on the wire, and what it refuses.
/* oxlint-disable typescript/no-explicit-any -- a request is whatever the code under test sent */

/** Gives the vendor's words if the request breaks the rule. */
export type Rule<Request = any> = (request: Request) => string | false | undefined;

export interface ReplyWriter {
  text(text: string): Promise<unknown>;
  reasoning(text: string): Promise<unknown>;
  call(call: { name: string; json: string; id?: string; index: number }): Promise<unknown>;
  /** `finish` is as Chat Completions names it. */
  end(ending: { finish?: string; inputTokens: number; calls: number }): Promise<unknown>;
}

export interface Vendor<Request = any> {
  chatPath: RegExp;
  /** The answers at other paths, such as the list of models. One with a `status` and a `message` is a refusal. */
  pages: Record<string, (body: any) => object>;
  publicPages?: boolean;
  needsKey?: boolean;
  keyHeader?: string;
  contentType?: string;
  error?(message: string): object;
  rules: Rule<Request>[];
  writer(write: (text: string) => Promise<void>, request: any, number: number): ReplyWriter;
}

export const event = (data: object) => `data: ${JSON.stringify(data)}\n\n`;

export const modelList =
  (...ids: string[]) =>
  () => ({ data: ids.map((id) => ({ id })) });

export const toolProblem = (name: string, schema: any) =>
  (!/^[\w-]{1,64}$/.test(name) && `Invalid tool name ${name}`) ||
  ((schema.type !== 'object' || schema.anyOf || schema.oneOf || schema.allOf) &&
    `${name}: the schema must be an object, without oneOf, allOf or anyOf at the top level`);
