// settings.json as it is now. Each setting is parsed by itself, so that a fault in one costs only what needs it.
import { readFileSync, realpathSync } from 'node:fs';
import type { Outcome } from '../../../shared/errors.ts';
import type { Parser } from '../../../shared/parse.ts';
import { writeAtomically } from '../../disk/atomic-write.ts';
import { unlessMissing } from '../../disk/fs-errors.ts';
import { decodeText } from '../../disk/text.ts';
import { CommentedJson } from './commented-json.ts';

const faulty = (message: string): Outcome<never> => ({ ok: false, failure: { code: 'damaged', message } });

export class SettingsFile {
  readonly #path: string;
  readonly #json: CommentedJson;

  /** Fails as `damaged` if the file as a whole does not parse. */
  constructor(path: string) {
    const bytes = unlessMissing(() => readFileSync(path));
    this.#path = path;
    this.#json = new CommentedJson(path, bytes ? decodeText(bytes) : '');
  }

  /** `absent` is parsed in place of a setting that is not there. */
  setting<T>(key: string, schema: Parser<T>, absent: unknown): Outcome<T> {
    const twice = this.#json.repetitionIn(key);
    return twice
      ? faulty(`"${twice.key}" in settings.json, line ${twice.line}, is written again below. Join the two.`)
      : this.parse([key], schema, this.#json.fields[key] ?? absent);
  }

  /** Parses a value that stands at `path`, and names the line of each fault. */
  parse<T>(path: string[], schema: Parser<T>, value: unknown): Outcome<T> {
    const parsed = schema.safeParse(value);
    if (parsed.success) return { ok: true, value: parsed.data };
    const faults = parsed.error.issues.map((issue) => {
      const at = [...path, ...issue.path];
      const message =
        issue.code === 'invalid_value' ? `Expected one of ${issue.values.join(', ')}` : issue.message;
      return `"${at.join('.')}" in settings.json, line ${this.#json.lineOf(at)}: ${message}.`;
    });
    return faulty(faults.join(' '));
  }

  /** A link, as into a folder of dotfiles, stays one. */
  async write(changed: Record<string, unknown>): Promise<void> {
    const { text } = this.#json.holding({ ...this.#json.fields, ...changed });
    await writeAtomically(unlessMissing(() => realpathSync(this.#path)) ?? this.#path, text);
  }
}
