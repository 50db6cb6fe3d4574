// A tool's schema as every provider takes it. Anthropic and OpenAI refuse anything but a plain object at the top.
import type { JSONSchema7, JSONSchema7Definition } from '@ai-sdk/provider';

/** Looser than the original, which the tool's own server still enforces. */
export function plainObjectSchema(schema: JSONSchema7): JSONSchema7 {
  const { anyOf = [], oneOf = [], allOf = [], not, enum: values, $ref, ...rest } = schema;
  const resolve = (definition: JSONSchema7Definition) => resolved(definition, schema);
  const always = [rest, ...($ref ? [resolve({ $ref })] : []), ...allOf.map(resolve)];
  const choices = [...anyOf, ...oneOf].map(resolve);

  const fields = [...always, ...choices].flatMap(({ properties = {} }) => Object.entries(properties));
  const properties = [...Map.groupBy(fields, ([name]) => name)].map(([name, entries]) => {
    const forms = [...new Map(entries.map(([, form]) => [JSON.stringify(form), form])).values()];
    return [name, forms.length === 1 && forms[0] ? forms[0] : { anyOf: forms }] as const;
  });
  const required = new Set([
    ...always.flatMap((part) => part.required ?? []),
    ...(choices[0]?.required ?? []).filter((name) =>
      choices.every((choice) => choice.required?.includes(name)),
    ),
  ]);
  return {
    ...rest,
    type: 'object',
    properties: Object.fromEntries(properties),
    ...(required.size > 0 && { required: [...required] }),
  };
}

function resolved(definition: JSONSchema7Definition, root: JSONSchema7): JSONSchema7 {
  if (typeof definition === 'boolean') return {};
  const name = /^#\/(?:\$defs|definitions)\/(.+)$/.exec(definition.$ref ?? '')?.[1];
  const target = name === undefined ? definition : (root.$defs?.[name] ?? root.definitions?.[name]);
  return typeof target === 'object' ? target : {};
}
