// File names only select which files of a folder or a zip to open. The format is detected from content.
import { uploadId } from './source-file.ts';

/** What the tools keep beside their conversations, and what macOS adds to a zip. */
const COMPANION = /^(history|session_index|journal)\.jsonl$|\.meta\.json$|^\._/;

export const mayHoldHistory = (name: string): boolean =>
  /\.(jsonl?(\.(zst|gz))?|zip)$/i.test(name) && !COMPANION.test(name) && !/\d/.test(uploadId(name) ?? '');

/** Such a file is named in the report if it is no history. Others, such as an export's `user.json`, are passed over. */
export const shouldHoldHistory = (name: string): boolean => /\.jsonl\b|^conversations.*\.json\b/i.test(name);
