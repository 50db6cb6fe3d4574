const REFERENCE = /&(?:#\d{1,7}|#x[\da-f]{1,6}|[a-z][a-z\d]{1,31});/gi;

const parser = new DOMParser();

function decode(reference: string): string {
  // The dot keeps a reference to white space from being dropped.
  const text = parser.parseFromString(`.${reference}`, 'text/html').body.textContent.slice(1);
  // HTML also decodes the known start of an unknown name, as in `&notes;`. Markdown does not.
  return text.length > 1 && text.endsWith(';') ? reference : text;
}

/** Decodes references such as `&amp;` with the browser's own table, which spares the first script a copy of it. */
export const decodeEntities = (text: string): string => text.replace(REFERENCE, decode);
