// The form in which an attachment goes to a model, and what that costs.
import { KIB, MIB } from '../../../shared/limits.ts';
import type { Attachment, FileAttachment } from '../../../shared/log/content.ts';
import { tokensIn } from './tokens.ts';

/** What a request can hold. */
export interface ContextBudget {
  tokens: number;
  images: boolean;
  pdfs: boolean;
  /** Without tools, a model cannot read what is only named. */
  tools: boolean;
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

/** In tokens, but never less than the file's share of what one request may carry. */
const weightOf = (tokens: number, pictures: number, bytes: number, budget: ContextBudget) =>
  Math.max(
    tokens,
    (budget.tokens * pictures) / REQUEST_PICTURES,
    (budget.tokens * bytes) / REQUEST_FILE_BYTES,
  );

/** The forms that the model takes, best first. */
function* candidates(
  { image, text, pages, size }: FileAttachment,
  budget: ContextBudget,
): Generator<{ form: Form; tokens: number }> {
  if (image)
    yield {
      form: 'image',
      tokens: weightOf((image.width * image.height) / PIXELS_PER_TOKEN, 1, image.size, budget),
    };
  if (pages && budget.pdfs)
    yield { form: 'pdf', tokens: weightOf(pages * TOKENS_PER_PAGE, pages, size, budget) };
  if (text && text.size <= INLINE_TEXT_BYTES) yield { form: 'text', tokens: tokensIn(text.size) };
}

/** The best form that takes no more than `bytes` of text would, nor half the room if the model can read it in parts. */
export function formOf(
  attachment: Attachment,
  budget: ContextBudget,
  bytes = Infinity,
): { form: Form; tokens: number } {
  if (attachment.kind === 'folder' || attachment.problem)
    return { form: 'reference', tokens: REFERENCE_TOKENS };
  if (attachment.image && !budget.images) return { form: 'unseen', tokens: REFERENCE_TOKENS };
  const hasLesserForm = !attachment.image && budget.tools;
  const most = Math.min(tokensIn(bytes), hasLesserForm ? budget.tokens / 2 : budget.tokens);
  return (
    candidates(attachment, budget).find(({ tokens }) => tokens <= most) ?? {
      form: 'reference',
      tokens: REFERENCE_TOKENS,
    }
  );
}
