import type { JSONSchema7 } from '@ai-sdk/provider';
import { z } from 'zod';
import type { Attachment, StoredText, ToolStatus } from '../../../shared/log/content.ts';
import { parseInput } from '../../../shared/parse.ts';
import type { Turn } from '../agent.ts';

/** The most text of one result that a model is sent. Tools that can page stay below it. */
export const RESULT_BYTES = 48 * 1024;

export interface ToolResult {
  output: string | StoredText;
  status?: ToolStatus;
  diff?: string;
  attachments?: Attachment[];
}

export interface Tool {
  name: string;
  description: string;
  schema: JSONSchema7;
  /** One line for the timeline. The input is as the model gave it, and may be wrong. */
  target(input: unknown): string;
  /** What it throws becomes an error result that the model can act on. */
  run(input: unknown, turn: Turn): Promise<ToolResult>;
}

/** What a feature adds to the assistant for one turn. */
export type Extension = (turn: Turn) => Promise<{ tools?: Tool[]; instructions?: string }>;

export function defineTool<Input>(tool: {
  name: string;
  description: string;
  input: z.ZodType<Input>;
  target(input: Input): string;
  run(input: Input, turn: Turn): Promise<ToolResult>;
}): Tool {
  return {
    name: tool.name,
    description: tool.description,
    // The two libraries type the same standard differently.
    schema: z.toJSONSchema(tool.input, { target: 'draft-7', io: 'input' }) as JSONSchema7,
    target(input) {
      const parsed = tool.input.safeParse(input);
      return parsed.success ? tool.target(parsed.data) : '';
    },
    run: (input, turn) => tool.run(parseInput(tool.input, input), turn),
  };
}
