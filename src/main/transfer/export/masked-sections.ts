// An export is made to be passed on, so it masks even what the user typed or allowed to be read.
import type { Masker } from '../../workspace/secrets/masker.ts';
import type { Section, TextChunks } from './sections.ts';

const maskedChunks = (chunks: TextChunks, masker: Masker): TextChunks =>
  function* () {
    const stream = masker.stream();
    for (const chunk of chunks()) yield stream.write(chunk);
    yield stream.end();
  };

export function maskedSection(section: Section, masker: Masker): Section {
  switch (section.kind) {
    case 'speaker':
      return { ...section, detail: masker.mask(section.detail) };
    case 'verbatim':
      return { ...section, label: masker.maskCut(section.label), text: maskedChunks(section.text, masker) };
    case 'attachment':
      return {
        ...section,
        attachment: { ...section.attachment, name: masker.mask(section.attachment.name) },
      };
    default:
      return { ...section, text: masker.mask(section.text) };
  }
}
