// What an agent will get of a message's attachments, for the user to know before they send them.
import { failedWith } from '../../shared/errors.ts';
import type {
  AttachmentPreview,
  AttachmentWarning,
  Piece,
  Recipient,
} from '../../shared/ipc/attachment-calls.ts';
import { KIB } from '../../shared/limits.ts';
import type { Attachment, FileAttachment } from '../../shared/log/content.ts';
import { handOver } from '../agents/acp/prompt/attachment-blocks.ts';
import { formOf, type ContextBudget } from '../agents/assistant/context/attachment-forms.ts';
import { attachmentPieces } from '../agents/assistant/request/attachment-parts.ts';
import { roomOf } from '../agents/assistant/context/context-plan.ts';
import { isWithin, total } from '../agents/assistant/context/context.ts';
import type { ModelDirectory } from '../agents/assistant/model-directory.ts';
import { budgetOf, loadModel, USUAL_INSTRUCTION_TOKENS } from '../agents/assistant/model.ts';
import { ProviderError } from '../agents/assistant/providers/provider-errors.ts';
import { enclosed, note, omissionsOf } from '../agents/attachment-pieces.ts';
import type { BlobStore } from '../store/blobs/blob-store.ts';

const EXCERPT_BYTES = 64 * KIB;
/** Stands for a model that is not chosen yet, or whose server is down. Sending says that itself. */
const ANY_MODEL = { id: 'The model', budget: { tokens: Infinity, images: true, pdfs: false, tools: true } };

interface Host {
  blobs: BlobStore;
  models(): Promise<ModelDirectory>;
}

/** How one agent is given the files of one message. */
interface Delivery {
  warnings(file: FileAttachment): string[];
  preview(file: FileAttachment): Omit<AttachmentPreview, 'warnings'>;
}

async function modelOf(host: Host, wanted: string | null): Promise<{ id: string; budget: ContextBudget }> {
  try {
    const model = await loadModel(await (await host.models()).choose(wanted));
    return { id: model.id, budget: budgetOf(model, USUAL_INSTRUCTION_TOKENS) };
  } catch (error) {
    if (error instanceof ProviderError || failedWith(error, 'no_model')) return ANY_MODEL;
    throw error;
  }
}

function whyOnlyNamed(
  { name, text, pages, image }: FileAttachment,
  model: string,
  budget: ContextBudget,
): string {
  if (!budget.tools && !image)
    return `${model} cannot be sent ${name} whole, and has no tools to read it in parts, so it will get only its name.`;
  if (text) return `${name} is too long to send whole. The model can search it and read it in parts.`;
  if (pages) return `${name} has no text layer, and ${model} cannot be given its pages.`;
  return image
    ? `There is no room for ${name} in ${model}.`
    : `${model} cannot take a file like ${name}. It can only look at its bytes.`;
}

async function toAssistant(host: Host, wanted: string | null, all: Attachment[]): Promise<Delivery> {
  const { id: model, budget } = await modelOf(host, wanted);
  const crowded = !isWithin(total(all.map((each) => formOf(each, budget))), roomOf(budget));
  return {
    warnings(file) {
      const { name, problem } = file;
      if (problem) return [`The model will get only the name of ${name}: ${problem}.`];
      const { form, pictures } = formOf(file, budget);
      if (form === 'unseen')
        return [`${model} does not take images, so it will get only the name of ${name}.`];
      const omissions = form === 'pdf' ? [] : omissionsOf(file, pictures);
      if (form === 'reference') return [whyOnlyNamed(file, model, budget), ...omissions];
      const crowding = `${name} and the other files are together more than ${model} takes, so it may be sent in a lesser form.`;
      return crowded ? [crowding, ...omissions] : omissions;
    },
    preview(file) {
      const sending = formOf(file, budget);
      const start = sending.form === 'reference' && budget.tools && file.text;
      return {
        pieces: attachmentPieces(file, sending, budget, host.blobs),
        excerpt: start
          ? new TextDecoder().decode(host.blobs.readPart(start.hash, 0, EXCERPT_BYTES), { stream: true })
          : undefined,
      };
    },
  };
}

/** Whether it takes images is known only once it runs, and the turn then says if it does not. */
const toExternalAgent = ({ blobs }: Host, all: Attachment[]): Delivery => ({
  warnings: (file) => handOver(file, all, true, blobs).notes,
  preview(file) {
    const { text, pictures, notes } = handOver(file, all, true, blobs);
    const words: Piece[] = text === undefined ? [] : [{ type: 'text', text: enclosed(file.name, text) }];
    return { pieces: [...words, ...pictures, ...notes.map(note)] };
  },
});

const deliveryTo = async (host: Host, { agent, model }: Recipient, all: Attachment[]): Promise<Delivery> =>
  agent === 'assistant' ? await toAssistant(host, model, all) : toExternalAgent(host, all);

function warningsOf(delivery: Delivery, file: FileAttachment): string[] {
  const { name, encoding } = file;
  const guess = encoding?.guessed
    ? [`${name} does not say its encoding, and is read as ${encoding.name}.`]
    : [];
  return [...delivery.warnings(file), ...guess];
}

export async function attachmentWarnings(
  host: Host,
  recipient: Recipient,
  attachments: Attachment[],
): Promise<AttachmentWarning[]> {
  const delivery = await deliveryTo(host, recipient, attachments);
  return attachments
    .filter((attachment) => attachment.kind === 'file')
    .flatMap((file) => warningsOf(delivery, file).map((message) => ({ hash: file.hash, message })));
}

/** `among` are all the attachments of its message. */
export async function previewAttachment(
  host: Host,
  recipient: Recipient,
  file: FileAttachment,
  among: Attachment[],
): Promise<AttachmentPreview> {
  const delivery = await deliveryTo(host, recipient, among);
  return { ...delivery.preview(file), warnings: warningsOf(delivery, file) };
}
