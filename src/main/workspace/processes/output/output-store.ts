// Stores a command's output as it comes, with its styles beside it.
import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import type { StoredOutput } from '../../../../shared/log/content.ts';
import { shifted, stylesWithin, type StyledText, type StyleRun } from '../../../../shared/log/styles.ts';
import type { BlobStore } from '../../../store/blobs/blob-store.ts';
import { ignoreNotSaved, PREVIEW_END_BYTES, storeStream } from '../../../store/blobs/stored-text.ts';
import { OutputLog, type StreamMasker } from './output-log.ts';
import { joinStyled } from './styled-text.ts';

/** Of output that has more runs than twice this, the middle loses its colours. */
const RUNS_AT_EACH_END = 25_000;

export class OutputStore {
  /** Resolves after `end`, and rejects as soon as the output cannot be stored. */
  readonly stored: Promise<StoredOutput>;
  readonly #blobs: BlobStore;
  readonly #stream = new PassThrough();
  readonly #styles: StyleRun[] = [];
  readonly #done = new AbortController();
  #size = 0;

  constructor(blobs: BlobStore) {
    this.#blobs = blobs;
    this.stored = this.#store().finally(() => this.#done.abort());
  }

  get size(): number {
    return this.#size;
  }

  /** Resolves when it can take more. */
  async write({ text, styles }: StyledText): Promise<void> {
    for (const run of shifted(styles, this.#size)) this.#styles.push(run);
    if (this.#styles.length > 3 * RUNS_AT_EACH_END)
      this.#styles.splice(RUNS_AT_EACH_END, this.#styles.length - 2 * RUNS_AT_EACH_END);
    const bytes = Buffer.from(text);
    this.#size += bytes.length;
    if (this.#stream.write(bytes)) return;
    // Why it takes no more is told by `stored`.
    await once(this.#stream, 'drain', { signal: this.#done.signal }).catch(() => undefined);
  }

  end(): void {
    this.#stream.end();
  }

  async #store(): Promise<StoredOutput> {
    const stored = await storeStream(this.#blobs, this.#stream);
    const styles = this.#styles;
    if (styles.length === 0) return stored;
    const shown = Buffer.byteLength(stored.text);
    if (!stored.full) return shown === this.#size ? { ...stored, styles } : stored;
    const tail = stylesWithin(styles, this.#size - PREVIEW_END_BYTES);
    return {
      ...stored,
      styles: [...stylesWithin(styles, 0, PREVIEW_END_BYTES), ...shifted(tail, shown - PREVIEW_END_BYTES)],
      full_styles: await this.#blobs.put(Buffer.from(JSON.stringify(styles))).catch(ignoreNotSaved),
    };
  }
}

/** For the output of a command that an external agent has run. */
export async function storeOutput(
  blobs: BlobStore,
  masker: StreamMasker,
  output: string,
): Promise<StoredOutput> {
  const log = new OutputLog(masker);
  const whole = joinStyled([await log.write(output), log.end()]);
  const store = new OutputStore(blobs);
  const [stored] = await Promise.all([store.stored, store.write(whole).then(() => store.end())]);
  return stored;
}
