// The API's bearer tokens. A change by any process counts from the next request.
import { hash, randomBytes } from 'node:crypto';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { OPERATOR_USER, UserName, type TokenHolder } from '../../../shared/api.ts';
import type { Clock } from '../../../shared/clock.ts';
import { ClewError } from '../../../shared/errors.ts';
import { BlobHash, Timestamp } from '../../../shared/ids.ts';
import { parseInput } from '../../../shared/parse.ts';
import { fileMark } from '../../disk/file-mark.ts';
import { EditableFile } from './editable-file.ts';

const TokensFile = z.looseObject({
  /** Kept as it is, to be shown again: whoever can read this file can read the threads too. */
  operator: z.string().min(32).optional(),
  users: z.array(z.looseObject({ user_id: UserName, sha256: BlobHash, created_at: Timestamp })),
});

export interface Caller {
  user_id: string;
  operator: boolean;
}

const newToken = () => `clew_${randomBytes(32).toString('base64url')}`;
/** A token has 256 random bits, so a fast hash is enough, and looking one up by its hash gives nothing away. */
const digest = (token: string) => hash('sha256', token);

export class ApiTokens {
  readonly #path: string;
  readonly #file: EditableFile<z.infer<typeof TokensFile>>;
  readonly #clock: Clock;
  #known: { mark: string; callers: Map<string, Caller> } | undefined;

  constructor(home: string, clock: Clock) {
    this.#path = join(home, 'credentials', 'api-tokens.json');
    this.#file = new EditableFile(this.#path, join(home, 'locks', 'api-tokens'), TokensFile, () => ({
      users: [],
    }));
    this.#clock = clock;
  }

  callerOf(token: string): Caller | undefined {
    const stats = statSync(this.#path, { throwIfNoEntry: false });
    const mark = stats ? fileMark(stats) : '';
    if (this.#known?.mark !== mark) this.#known = { mark, callers: this.#readCallers() };
    return this.#known.callers.get(digest(token));
  }

  /** The user's earlier tokens go on working. This one cannot be shown again. */
  async create(name: string): Promise<string> {
    const token = newToken();
    const entry = {
      user_id: parseInput(UserName, name),
      sha256: digest(token),
      created_at: this.#clock.now().toISOString(),
    };
    await this.#file.change((file) => ({ ...file, users: [...file.users, entry] }));
    return token;
  }

  /** Ends all of the user's tokens. Their threads stay. */
  async revoke(name: string): Promise<void> {
    const user = parseInput(UserName, name);
    await this.#file.change((file) => {
      const users = file.users.filter(({ user_id }) => user_id !== user);
      if (users.length === file.users.length) throw new ClewError('not_found', `"${user}" has no token.`);
      return { ...file, users };
    });
  }

  /** Made on first use. With `rotate`, the one before stops working. */
  async operator({ rotate }: { rotate: boolean }): Promise<string> {
    let token = newToken();
    await this.#file.change((file) => {
      if (!rotate) token = file.operator ?? token;
      return { ...file, operator: token };
    });
    return token;
  }

  holders(): TokenHolder[] {
    return [...Map.groupBy(this.#file.read().users, ({ user_id }) => user_id)]
      .map(([user_id, own]) => ({ user_id, tokens: own.length, created_at: own.at(-1)?.created_at ?? '' }))
      .sort((a, b) => a.user_id.localeCompare(b.user_id));
  }

  #readCallers(): Map<string, Caller> {
    const { operator, users } = this.#file.read();
    const callers = new Map(users.map(({ sha256, user_id }) => [sha256, { user_id, operator: false }]));
    if (operator !== undefined) callers.set(digest(operator), { user_id: OPERATOR_USER, operator: true });
    return callers;
  }
}
