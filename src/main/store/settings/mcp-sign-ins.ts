// credentials/mcp.json: the OAuth tokens of MCP servers, and what each server last asked of a sign-in.
import { join } from 'node:path';
import { z } from 'zod';
import { waitForLock } from '../../disk/lock.ts';
import { sha256 } from '../../disk/sha256.ts';
import { EditableFile } from './editable-file.ts';

/** From the `WWW-Authenticate` header of a refusal. */
const Challenge = z.object({ scope: z.string().optional(), resource_metadata: z.string().optional() });
export type Challenge = z.infer<typeof Challenge>;

/** Tokens, and all that is needed to renew or revoke them at the authorization server that gave them. */
export const Grant = z.object({
  tokens: z.object({
    access_token: z.string(),
    refresh_token: z.string().optional(),
    expires_in: z.number().optional(),
    scope: z.string().optional(),
  }),
  issued_at: z.iso.datetime(),
  resource: z.string().optional(),
  client: z.object({
    client_id: z.string(),
    client_secret: z.string().optional(),
    token_endpoint_auth_method: z.string().optional(),
  }),
  metadata: z.object({
    issuer: z.string(),
    authorization_endpoint: z.string(),
    token_endpoint: z.string(),
    revocation_endpoint: z.string().optional(),
    response_types_supported: z.array(z.string()),
    token_endpoint_auth_methods_supported: z.array(z.string()).optional(),
  }),
});
export type Grant = z.infer<typeof Grant>;

const SignIn = z.looseObject({
  server: z.string(),
  /** A hash, since an address may hold a key. */
  address: z.string(),
  grant: Grant.optional(),
  challenge: Challenge.optional(),
});
type SignIn = z.infer<typeof SignIn>;
export type SignInState = Pick<SignIn, 'grant' | 'challenge'>;

const SignInsFile = z.looseObject({ sign_ins: z.array(SignIn) });

/** A sign-in belongs to a name and an address together, so that its tokens never follow the name elsewhere. */
export interface ServerKey {
  name: string;
  url: string;
}

const isOf = ({ server, address }: SignIn, { name, url }: ServerKey) =>
  server === name && address === sha256(url);

export class McpSignIns {
  readonly #locks: string;
  readonly #file: EditableFile<z.infer<typeof SignInsFile>>;

  constructor(home: string) {
    this.#locks = join(home, 'locks');
    const path = join(home, 'credentials', 'mcp.json');
    this.#file = new EditableFile(path, join(this.#locks, 'settings'), SignInsFile, () => ({ sign_ins: [] }));
  }

  read(key: ServerKey): SignInState {
    return this.#file.read().sign_ins.find((signIn) => isOf(signIn, key)) ?? {};
  }

  grants(): Grant[] {
    return this.#file.read().sign_ins.flatMap(({ grant }) => grant ?? []);
  }

  update(key: ServerKey, change: (state: SignInState) => SignInState): Promise<void> {
    return this.#file.change((file) => {
      const before = file.sign_ins.find((signIn) => isOf(signIn, key));
      const after = { ...before, ...change(before ?? {}), server: key.name, address: sha256(key.url) };
      const others = file.sign_ins.filter((signIn) => signIn !== before);
      return { ...file, sign_ins: after.grant || after.challenge ? [...others, after] : others };
    });
  }

  /** Removes the sign-ins of every name that `isGone`, but for those in `spared`. Resolves to their grants. */
  async remove(isGone: (name: string) => boolean, spared: ServerKey[] = []): Promise<Grant[]> {
    const goes = (signIn: SignIn) => isGone(signIn.server) && !spared.some((key) => isOf(signIn, key));
    const grants: Grant[] = [];
    if (this.#file.read().sign_ins.some(goes))
      await this.#file.change((file) => {
        grants.push(...file.sign_ins.filter(goes).flatMap(({ grant }) => grant ?? []));
        return { ...file, sign_ins: file.sign_ins.filter((signIn) => !goes(signIn)) };
      });
    return grants;
  }

  /** A refresh token may work only once, so processes take turns to renew. */
  async renewing({ name }: ServerKey, renew: () => Promise<void>): Promise<void> {
    const lock = await waitForLock(join(this.#locks, `mcp-${sha256(name).slice(0, 16)}`));
    await renew().finally(() => lock.release());
  }
}
