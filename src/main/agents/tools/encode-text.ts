import iconv from 'iconv-lite';

/** The reverse of `decodeText`, with "?" for a character that the encoding lacks. */
export const encodeText = (text: string, encoding: string): Buffer =>
  Buffer.from(iconv.encode(text, encoding, { addBOM: false }));
