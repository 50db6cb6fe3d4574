import type { JSONSchema7 } from '@ai-sdk/provider';
import { z } from 'zod';
import { ClewError } from '../../../shared/errors.ts';
import type {
  Attachment,
  ContextPart,
  FileVersion,
  StoredOutput,
  ToolStatus,
} from '../../../shared/log/content.ts';
import { parseInput } from '../../../shared/parse.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { Attempt } from '../agent.ts';
import type { Control, Plan } from '../gate.ts';

/** The most text of one result that a model is sent. Tools that can page stay below it. */
export const RESULT_BYTES = 48 * 1024;

export interface ToolResult {
  output: string | StoredOutput;
  status?: ToolStatus;
  diff?: string;
  attachments?: Attachment[];
  file?: FileVersion;
}

export interface Tool {
  name: string;
  description: string;
  schema: JSONSchema7;
  /** One line for the timeline. The input is as the model gave it, and may be wrong. */
  target(input: unknown): string;
  /** It changes nothing, so it can run in parallel with other read-only calls. */
  readOnly: boolean;
  /** Works out what the call would do, and does none of it. What it or the plan throws is told to the model. */
  plan(input: unknown): Promise<Plan<ToolResult>>;
}

/** A stretch of instructions that the context meter names. */
export type ExtensionPart = Pick<ContextPart, 'kind' | 'name'> & { text: string };

export interface Addition {
  tools?: Tool[];
  instructions?: string;
  parts?: ExtensionPart[];
  /** For tools that may change within the attempt: is asked before each request, in place of `tools`. */
  latestTools?: () => Promise<Tool[]>;
  /** May add to the thread. */
  beforeRequest?: () => Promise<void>;
}

/** What a feature adds to the assistant for one attempt. */
export type Extension<Needs extends keyof Attempt = keyof Attempt> = (
  attempt: Pick<Attempt, Needs>,
) => Promise<Addition>;

/** One that fits what it adds to the model's window. */
export type FittedExtension = (attempt: Attempt, model: { window: number }) => Promise<Addition>;

/** Without what tells a model nothing and is paid for in every request: the dialect, and the bounds of any integer. */
function schemaOf(input: z.ZodType): JSONSchema7 {
  const schema = z.toJSONSchema(input, {
    target: 'draft-7',
    io: 'input',
    override({ jsonSchema }) {
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
    },
  });
  delete schema.$schema;
  // The two libraries type the same standard differently.
  return schema as JSONSchema7;
}

export function defineTool<Input>(tool: {
  name: string;
  description: string;
  input: z.ZodType<Input>;
  target(input: Input): string;
  readOnly?: true;
  plan(input: Input): Plan<ToolResult> | Promise<Plan<ToolResult>>;
}): Tool {
  return {
    name: tool.name,
    description: tool.description,
    schema: schemaOf(tool.input),
    target(input) {
      const parsed = tool.input.safeParse(input);
      return parsed.success ? tool.target(parsed.data) : '';
    },
    readOnly: tool.readOnly ?? false,
    plan: async (input) => tool.plan(parseInput(tool.input, input)),
  };
}

/** For a tool that touches only Clew's own record of the thread or its owner, and so has no action to declare. */
export const internalPlan = (run: Plan<ToolResult>['run']): Plan<ToolResult> => ({ actions: [], run });

/** Nothing is learned of the path, not even that it exists, until reading it has been allowed. */
export async function planReading<Result>(
  workspace: Workspace,
  given: string,
  read: (real: string, control: Control) => Promise<Result>,
  unmasked = false,
): Promise<Plan<Result>> {
  const real = await workspace.resolveToRead(given);
  return {
    actions: [{ kind: 'read', ...workspace.names(real, given), ...(unmasked && { unmasked }) }],
    async run(control) {
      if ((await workspace.resolveToRead(given)) === real) return read(real, control);
      throw new ClewError('busy', `${given} now leads to another file. Try again.`);
    },
  };
}
