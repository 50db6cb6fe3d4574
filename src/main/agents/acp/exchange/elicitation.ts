// An agent's form (an elicitation, in the protocol's word) as a question to the user, and the answers as its content.
import type * as acp from '@agentclientprotocol/sdk';
import { z } from 'zod';
import { isBlank, type Answer, type QuestionPart } from '../../../../shared/question.ts';
import type { Attempt } from '../../agent.ts';

const Options = z.array(
  z.object({ const: z.string(), title: z.string(), description: z.string().nullish() }),
);
const Choices = z.object({
  enum: z.array(z.string()).nullish(),
  oneOf: Options.nullish(),
  anyOf: Options.nullish(),
});
const Property = Choices.extend({
  type: z.enum(['string', 'number', 'integer', 'boolean', 'array']),
  title: z.string().nullish(),
  description: z.string().nullish(),
  items: Choices.optional(),
});
type Property = z.infer<typeof Property>;

const Form = z.object({
  mode: z.literal('form'),
  requestedSchema: z.object({
    properties: z.record(z.string(), Property).default({}),
    required: z.array(z.string()).nullish(),
  }),
});

interface Field extends QuestionPart {
  key: string;
  /** Where what is typed goes. */
  typedKey: string;
  choices: { value: string | boolean; label: string; detail?: string }[];
}

function choicesOf(property: Property): Field['choices'] {
  if (property.type === 'boolean')
    return [true, false].map((value) => ({ value, label: value ? 'Yes' : 'No' }));
  const { enum: plain, oneOf, anyOf } = property.items ?? property;
  return (
    (oneOf ?? anyOf)?.map(({ const: value, title, description }) => ({
      value,
      label: title,
      detail: description ?? undefined,
    })) ?? (plain ?? []).map((value) => ({ value, label: value }))
  );
}

function fieldsOf({ properties, required }: z.infer<typeof Form>['requestedSchema']): Field[] {
  const fields: Field[] = [];
  for (const [key, property] of Object.entries(properties)) {
    const { type, title, description } = property;
    const choices = choicesOf(property);
    const plain = type === 'number' || type === 'integer' ? type : 'text';
    const typed = choices.length > 0 ? null : plain;
    const isRequired = required?.includes(key) ?? false;
    const last = fields.at(-1);
    // A form cannot say "or else type it", so agents follow the choices with a field that is named after them.
    if (last?.typed === null && typed === 'text' && !isRequired && key.startsWith(`${last.key}_`))
      Object.assign(last, { typed, typedKey: key });
    else {
      const prompt = [title, description].filter(Boolean).join(': ') || key;
      fields.push({
        key,
        typedKey: key,
        prompt,
        choices,
        multiple: type === 'array',
        typed,
        required: isRequired,
      });
    }
  }
  return fields;
}

function contentOf(field: Field, answer: Answer | undefined): [string, acp.ElicitationContentValue][] {
  if (!answer || isBlank(answer)) return [];
  const values = field.choices.filter((_, place) => answer.chosen.includes(place)).map(({ value }) => value);
  const [first] = values;
  const typed = answer.typed.trim();
  const content: [string, acp.ElicitationContentValue][] = [];
  if (first !== undefined) content.push([field.key, field.multiple ? values.map(String) : first]);
  if (typed !== '') content.push([field.typedKey, field.typed === 'text' ? typed : Number(typed)]);
  return content;
}

/** Declines what Clew cannot show: a link to open, or a field of an unknown type. */
export async function elicit(
  request: acp.CreateElicitationRequest,
  { user, masker }: Pick<Attempt, 'user' | 'masker'>,
  signal: AbortSignal,
): Promise<acp.CreateElicitationResponse> {
  const form = Form.safeParse(request).data;
  if (!form) return { action: 'decline' };
  const fields = fieldsOf(form.requestedSchema);
  const parts = fields.map(({ prompt, choices, multiple, typed, required }) => ({
    prompt: masker.mask(prompt),
    choices: choices.map(({ label, detail }) => ({
      label: masker.mask(label),
      detail: detail && masker.mask(detail),
    })),
    multiple,
    typed,
    required,
  }));
  try {
    const answers = await user.ask({ text: masker.mask(request.message), parts }, { signal });
    if (!answers) return { action: 'decline' };
    const content = fields.flatMap((field, index) => contentOf(field, answers[index]));
    return { action: 'accept', content: Object.fromEntries(content) };
  } catch (error) {
    if (signal.aborted) return { action: 'cancel' };
    throw error;
  }
}
