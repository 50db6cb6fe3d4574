// The form in which an attachment goes to a model, and what that costs.
import { KIB, MIB } from '../../../../shared/limits.ts';
import type { Attachment, FileAttachment, ModelImage } from '../../../../shared/log/content.ts';
import { tokensIn } from '../tokens.ts';

/** What a request can hold. */
export interface ContextBudget {
  tokens: number;
  images: boolean;
  pdfs: boolean;
  /** Without tools, a model cannot read what is only named. */
  tools: boolean;
  /** Documents go as their text alone, and an image as one copy. */
  plain?: boolean;
}

/** `reference`: only named, for the model to read with a tool. `unseen`: an image that it cannot take. */
export type Form = 'image' | 'pdf' | 'text' | 'reference' | 'unseen';

const PIXELS_PER_TOKEN = 750;
/** A page goes as its text and as a picture. */
const TOKENS_PER_PAGE = 2500;
/** Below the strictest limits on a request: Anthropic's 100 images or pages, and Google's 20 MB once in base64. */
const REQUEST_PICTURES = 90;
const REQUEST_FILE_BYTES = 12 * MIB;
const INLINE_TEXT_BYTES = 256 * KIB;
const REFERENCE_TOKENS = 60;
const LABEL_TOKENS = 15;

/** What something takes of a request. `load` is its share of the pictures and file bytes that one may carry. */
export interface Weight {
  tokens: number;
  load: number;
}

export interface Sending {
  form: Form;
  /** How many of its `pictures` go, from the first. */
  pictures: number;
}

type Weighed = Weight & Sending;

const NAMED = { tokens: REFERENCE_TOKENS, load: 0, pictures: 0 };

const loadOf = (pictures: number, bytes: number) =>
  Math.max(pictures / REQUEST_PICTURES, bytes / REQUEST_FILE_BYTES);

function weighPictures(pictures: ModelImage[]): Weight {
  const sum = (of: (picture: ModelImage) => number) => pictures.reduce((all, each) => all + of(each), 0);
  return {
    tokens: sum(({ width, height }) => LABEL_TOKENS + Math.ceil((width * height) / PIXELS_PER_TOKEN)),
    load: loadOf(
      pictures.length,
      sum(({ size }) => size),
    ),
  };
}

/** The forms that the model takes, best first. */
function* candidates(file: FileAttachment, budget: ContextBudget): Generator<Weighed> {
  const { image, text, pages, size, pictures = [] } = file;
  if (pages && budget.pdfs && !budget.plain)
    yield { form: 'pdf', pictures: 0, tokens: pages * TOKENS_PER_PAGE, load: loadOf(pages, size) };
  if (!image && (!text || text.size > INLINE_TEXT_BYTES)) return;
  for (let count = budget.images && !budget.plain ? pictures.length : 0; count >= 0; count--) {
    const { tokens, load } = weighPictures(image && count === 0 ? [image] : pictures.slice(0, count));
    yield {
      form: image ? 'image' : 'text',
      pictures: count,
      tokens: tokens + tokensIn(text?.size ?? 0),
      load,
    };
  }
}

/** The best form that fits a request, or half of one if the model can read the file in parts. */
export function formOf(attachment: Attachment, budget: ContextBudget, isSent = true): Weighed {
  if (attachment.kind === 'folder' || attachment.problem) return { form: 'reference', ...NAMED };
  if (attachment.image && !budget.images) return { form: 'unseen', ...NAMED };
  const share = (!attachment.image || attachment.pictures) && budget.tools ? 0.5 : 1;
  const fits = ({ tokens, load }: Weight) => isSent && tokens <= budget.tokens * share && load <= share;
  return candidates(attachment, budget).find(fits) ?? { form: 'reference', ...NAMED };
}

export const plainly = (budget: ContextBudget): ContextBudget => ({ ...budget, plain: true });
