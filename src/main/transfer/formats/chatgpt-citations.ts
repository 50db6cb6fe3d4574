// ChatGPT leaves a marker in the text for each citation or widget, and says what it stands for beside the text.
import { z } from 'zod';
import { oneLine } from '../../../shared/text.ts';
import { Count, lenient, listOf, Text } from './fields.ts';

const LABEL_CHARACTERS = 100;
/** Between two private-use characters, or in earlier years such as 【10†source】. */
const MARKER = /\ue200[^\ue200\ue201]*\ue201|[\ue203-\ue206]|【[^【】†\n]*†[^【】\n]*】/g;
const ENTITY_NAME = /^\ue200entity\ue202\["[^"]*",\s*"([^"]*)"/;

const Source = z.object({ title: Text, name: Text, url: Text });
type Source = z.infer<typeof Source>;

export const Citations = z.object({
  content_references: listOf(Source.extend({ matched_text: Text, alt: Text, items: listOf(Source) })),
  citations: listOf(z.object({ start_ix: Count, metadata: lenient(Source) })),
});

/** A file that was cited has a name and no address. */
function linkTo({ title, name, url = '' }: Source): string | undefined {
  const address = /^https?:/i.test(url) ? URL.parse(url) : null;
  const label = oneLine(title || name || address?.host || '', LABEL_CHARACTERS).replace(
    /[\\[\]<>`*_$]/g,
    '\\$&',
  );
  const target = address?.href.replaceAll('(', '%28').replaceAll(')', '%29');
  return target ? `[${label}](${target})` : label || undefined;
}

export function withCitations(text: string, about: z.infer<typeof Citations> | undefined): string {
  // A citation's place is counted in code points.
  const counted = { index: 0, points: 0 };
  return text.replace(MARKER, (marker, index: number) => {
    counted.points += Array.from(text.slice(counted.index, index)).length;
    counted.index = index;
    const reference = about?.content_references.find(({ matched_text }) => matched_text === marker);
    if (reference?.alt) return reference.alt;
    const cited = about?.citations.find(({ start_ix }) => start_ix === counted.points)?.metadata;
    const sources = reference?.items.length ? reference.items : [cited?.url ? cited : (reference ?? cited)];
    const links = sources.flatMap((source) => (source && linkTo(source)) ?? []);
    const entity = ENTITY_NAME.exec(marker)?.[1];
    if (entity !== undefined) return entity;
    if (links.length > 0) return `${/\s/.test(text.charAt(index - 1)) ? '' : ' '}(${links.join(', ')})`;
    return marker.startsWith('【') ? marker : '';
  });
}
