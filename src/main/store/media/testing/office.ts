// The least of each zipped format that its programs open.
import { zipSync } from 'fflate';

const OFFICE = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
const NAMESPACES = `xmlns:r="${OFFICE}" ${Object.entries({
  w: 'wordprocessingml',
  p: 'presentationml',
  a: 'drawingml',
})
  .map(([prefix, name]) => `xmlns:${prefix}="http://schemas.openxmlformats.org/${name}/2006/main"`)
  .join(' ')}`;

type Files = Record<string, string | Uint8Array>;

export const zipOf = (files: Files): Buffer =>
  Buffer.from(
    zipSync(Object.fromEntries(Object.entries(files).map(([name, data]) => [name, Buffer.from(data)]))),
  );

export const root = (name: string, content: string, attributes = '') =>
  `<${name} ${NAMESPACES} ${attributes}>${content}</${name}>`;

/** Each target has its type for an id, with any digit at its end. */
export function relations(targets: Record<string, string>): string {
  const all = Object.entries(targets).map(([id, target]) => {
    const mode = target.startsWith('https:') ? 'TargetMode="External"' : '';
    return `<Relationship Id="${id}" Type="${OFFICE}/${id.replace(/\d$/, '')}" Target="${target}" ${mode}/>`;
  });
  return `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">${all.join('')}</Relationships>`;
}

const officeFile = (main: string, type: string, files: Files) =>
  zipOf({
    '[Content_Types].xml': `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"><Override PartName="/${main}" ContentType="application/vnd.openxmlformats-officedocument.${type}.main+xml"/></Types>`,
    '_rels/.rels': relations({ officeDocument: main }),
    ...files,
  });

export const docxOf = (body: string, files: Files = {}) =>
  officeFile('word/document.xml', 'wordprocessingml.document', {
    'word/document.xml': root('w:document', `<w:body>${body}</w:body>`),
    ...files,
  });

export const pptxOf = (files: Files) =>
  officeFile('ppt/presentation.xml', 'presentationml.presentation', files);

export function openDocumentOf(kind: 'text' | 'presentation', body: string, styles = ''): Buffer {
  const namespaces = Object.entries({ office: 'office', text: 'text', style: 'style', draw: 'drawing' })
    .map(([prefix, name]) => `xmlns:${prefix}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`)
    .join(' ');
  return zipOf({
    mimetype: `application/vnd.oasis.opendocument.${kind}`,
    'content.xml': `<office:document-content ${namespaces} xmlns:dc="http://purl.org/dc/elements/1.1/"><office:automatic-styles>${styles}</office:automatic-styles><office:body><office:${kind}>${body}</office:${kind}></office:body></office:document-content>`,
  });
}
