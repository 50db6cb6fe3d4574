import type { ContextTrim } from './log/context.ts';

export function describeTrim(trim: ContextTrim): string {
  const { model, requested, messages_before, output_before, summary_seq, limits = [] } = trim;
  if (requested) return 'Requests now begin with your messages and this summary. The thread keeps it all.';
  const isClipped =
    trim.message_bytes !== undefined ||
    limits.some((limit) => (limit.text_bytes ?? limit.output_bytes) !== undefined);
  const omitted = [
    messages_before > 1 && (summary_seq === undefined ? 'the oldest turns' : 'the turns that are summarised'),
    output_before > Math.max(1, messages_before) && 'older tool output and attachments',
    trim.files_left_out && `${trim.files_left_out} of the latest attachments`,
    isClipped && 'the middle of what is too long',
  ].filter((part) => typeof part === 'string');
  const list = new Intl.ListFormat('en').format(omitted) || 'older content';
  return `To fit ${model}, requests now leave out ${list}. The thread keeps it all.`;
}
