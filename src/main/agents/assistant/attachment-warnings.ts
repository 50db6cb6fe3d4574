// What a user should know of their attachments before they send them.
import type { AttachmentWarning } from '../../../shared/ipc/attachment-calls.ts';
import type { Attachment, FileAttachment } from '../../../shared/log/content.ts';
import { formOf, type ContextBudget } from './attachment-forms.ts';
import { roomOf } from './context-plan.ts';
import { isWithin, total } from './context.ts';
import type { ModelDirectory } from './model-directory.ts';
import { budgetOf, loadModel, USUAL_INSTRUCTION_TOKENS } from './model.ts';
import { ProviderError } from './providers/provider-errors.ts';

function warningFor(
  file: FileAttachment,
  model: string,
  budget: ContextBudget,
  crowded: boolean,
): string | undefined {
  const { name, problem, text, pages, image } = file;
  if (problem) return `The model will get only the name of ${name}: ${problem}.`;
  const { form } = formOf(file, budget);
  if (form === 'unseen') return `${model} does not take images, so it will get only the name of ${name}.`;
  if (form !== 'reference')
    return crowded
      ? `${name} and the other files are together more than ${model} takes, so it may be sent in a lesser form.`
      : undefined;
  if (!budget.tools && !image)
    return `${model} cannot be sent ${name} whole, and has no tools to read it in parts, so it will get only its name.`;
  if (text) return `${name} is too long to send whole. The model can search it and read it in parts.`;
  if (pages) return `${name} has no text layer, and ${model} cannot be given its pages.`;
  return image
    ? `There is no room for ${name} in ${model}.`
    : `${model} cannot take a file like ${name}. It can only look at its bytes.`;
}

export async function attachmentWarnings(
  models: ModelDirectory,
  wanted: string | null,
  attachments: Attachment[],
): Promise<AttachmentWarning[]> {
  const model = await loadModel(await models.choose(wanted)).catch((error: unknown) => {
    // The turn will say that the server is down, and keep the message for a retry.
    if (!(error instanceof ProviderError)) throw error;
  });
  if (!model) return [];
  const budget = budgetOf(model, USUAL_INSTRUCTION_TOKENS);
  const files = attachments.filter((attachment) => attachment.kind === 'file');
  const crowded = !isWithin(total(files.map((file) => formOf(file, budget))), roomOf(budget));
  return files.flatMap((file) => {
    const message = warningFor(file, model.id, budget, crowded);
    return message ? { hash: file.hash, message } : [];
  });
}
