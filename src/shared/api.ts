// The HTTP API's settings and limits, and how the window sees them.
import { z } from 'zod';
import { LOCAL_USER } from './ids.ts';

export const DEFAULT_AGENT = 'assistant';
/** The owner of the conversations that the operator holds in nobody else's name. */
export const OPERATOR_USER = 'operator';

export const OwnerName = z
  .string()
  .regex(
    /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._@+-]{0,127}$/u,
    'Use up to 128 letters, digits or . _ @ + -, and begin with a letter or a digit',
  )
  .normalize();

/** An owner who can be given a token. */
export const UserName = OwnerName.refine(
  (name) => ![LOCAL_USER, OPERATOR_USER].includes(name.toLowerCase()),
  `"${LOCAL_USER}" and "${OPERATOR_USER}" are reserved names`,
);

/** A name that a client chose for a thread, a run or a message. */
export const ClientId = z
  .string()
  .min(1)
  .max(256)
  .refine((id) => id.isWellFormed() && !/\p{Cc}/u.test(id), 'Expected text without control characters');

/** What one owner's turns over HTTP may reach, beyond a model. */
export const Grant = z.strictObject({
  /** Besides `assistant`. */
  agents: z.array(z.string().min(1)).default([]),
  project: z
    .string()
    .regex(/^(\/|[a-z]:[\\/]|\\\\)/i, 'Expected the full path of a folder')
    .nullable()
    .default(null),
  mcp: z.boolean().default(false),
  /** Tools that need approval and run all the same. Any other that needs it is denied. */
  tools: z.array(z.string().min(1)).default([]),
});
export type Grant = z.infer<typeof Grant>;

const HostName = z
  .string()
  .toLowerCase()
  .refine(
    (name) => !name.includes('*') && URL.parse(`http://${name}`)?.hostname === name,
    'Expected a host name with no scheme or port, such as clew.example.com',
  );

const Origin = z
  .string()
  .toLowerCase()
  .regex(
    /^[a-z][a-z0-9+.-]*:\/\/[^\s/?#*@]+$/,
    'Expected an origin with no path, such as https://app.example.com',
  );

const DEFAULT_ADDRESS = { host: '127.0.0.1', port: 2539 };

export const ServerSettings = z.object({
  /** Whether the app serves. `clew serve` does in any case. */
  enabled: z.boolean(),
  host: z.string().trim().min(1),
  port: z.int().min(0).max(65_535),
  allowed_hosts: z.array(HostName),
  allowed_origins: z.array(Origin),
});
export type ServerSettings = z.infer<typeof ServerSettings>;

/** `api` in settings.json. */
export const ApiSettings = z.looseObject({
  enabled: ServerSettings.shape.enabled.default(false),
  host: ServerSettings.shape.host.default(DEFAULT_ADDRESS.host),
  port: ServerSettings.shape.port.default(DEFAULT_ADDRESS.port),
  allowed_hosts: ServerSettings.shape.allowed_hosts.default([]),
  allowed_origins: ServerSettings.shape.allowed_origins.default([]),
  grants: z.record(OwnerName, Grant).default({}),
});
export type ApiSettings = z.infer<typeof ApiSettings>;

export interface TokenHolder {
  user_id: string;
  tokens: number;
  /** Of the newest. */
  created_at: string;
}

export interface ApiView {
  settings: ApiSettings;
  /** Where the app is serving, if it is. */
  url: string | null;
  /** Why it is not, although it is switched on. */
  problem: string | null;
  users: TokenHolder[];
}

export type RefusalCode = 'unauthorized' | 'forbidden' | 'run_limit';

/** A failure that only a caller of the API can meet. */
export class Refusal extends Error {
  readonly code: RefusalCode;

  constructor(code: RefusalCode, message: string) {
    super(message);
    this.code = code;
  }
}
