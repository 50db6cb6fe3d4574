// The searches and finds under way. Their code is loaded with the first, so that listing does not pay for it.
import { ClewError } from '../../../../shared/errors.ts';
import type { FindQuery, FindResults, SearchRequest, Typed } from '../../../../shared/search.ts';
import type { Sources } from '../sources.ts';
import type { Finder } from './find.ts';
import type { Searcher } from './searcher.ts';

export class Queries {
  readonly #sources: Sources;
  readonly #closing = new AbortController();
  readonly #byField = new Map<string, AbortController>();
  #finder: Promise<Finder> | undefined;
  #searcher: Promise<Searcher> | undefined;

  constructor(sources: Sources) {
    this.#sources = sources;
  }

  async search({ field, ...request }: SearchRequest) {
    const signal = this.#begin(field);
    this.#searcher ??= import('./searcher.ts').then(({ Searcher }) => new Searcher(this.#sources));
    return (await this.#searcher).search(request, signal);
  }

  async find({ field, ...request }: FindQuery & Typed): Promise<FindResults> {
    const signal = this.#begin(field);
    this.#finder ??= import('./find.ts').then(({ Finder }) => new Finder(this.#sources));
    return (await this.#finder).find(request, signal);
  }

  close(): void {
    this.#closing.abort(new ClewError('unavailable', 'Clew is closing.'));
  }

  #begin(field: string | undefined): AbortSignal {
    if (field === undefined) return this.#closing.signal;
    const latest = new AbortController();
    this.#byField
      .get(field)
      ?.abort(new ClewError('unavailable', 'A later query took the place of this one.'));
    this.#byField.set(field, latest);
    return AbortSignal.any([this.#closing.signal, latest.signal]);
  }
}
