// Secrets that can be told by their form. Every repeat is bounded, so matching takes linear time.

/** The parts are sources of regular expressions, with no capturing group. */
export interface TokenShape {
  name: string;
  /** The literal texts that it can begin with. */
  starts: string[];
  /** What follows the start. */
  rest: string;
  /** Matches every beginning of `rest`, by which a stream knows to wait for more. */
  unfinished: string;
  /** Its first and second group are the ends of a match that are no secret, and stay. */
  kept?: RegExp;
  /** It may begin in the middle of a word. */
  anywhere?: true;
}

const ALPHANUMERIC = '[A-Za-z0-9]';
const URL_SAFE = String.raw`[\w-]`;
const DOTTED = String.raw`[\w.-]`;
const BASE64 = '[A-Za-z0-9+/=]';
/** Also what `grep`, `diff` or JSON puts between a key's lines. */
const IN_PRIVATE_KEY = String.raw`[\s\w+/=\\:,.|>#-]`;
const PRIVATE_KEY_HEADER = '[A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----';
const PRIVATE_KEY_BODY = `(?:(?!-----)${IN_PRIVATE_KEY})`;
const URL_USER = String.raw`[^\s:/@"']{0,100}`;
/** Leaves out placeholders, such as `${PASSWORD}` and `<password>`. */
const URL_PASSWORD = String.raw`[^\s/@"'{}<>[\]]`;
const SAMPLE_PASSWORD = String.raw`(?:pass|password|PASSWORD|postgres|secret|[x*]{3,20}|\$[A-Z_]{1,60})`;

/** No match, finished or not, is longer. */
export const LONGEST_TOKEN = 13_000;

const token = (name: string, starts: string[], body: string, least: number, most = 255): TokenShape => ({
  name,
  starts,
  rest: `${body}{${least},${most}}`,
  unfinished: `${body}{0,${most}}`,
});

/** For a start that ordinary names have too, as in `sk-folding-cube-animation-delay`. */
const withDigit = (shape: TokenShape): TokenShape => ({
  ...shape,
  rest: String.raw`(?=[A-Za-z_-]{0,60}\d)${shape.rest}`,
});

export const TOKEN_SHAPES: readonly TokenShape[] = [
  token('Anthropic key', ['sk-ant-'], URL_SAFE, 20),
  token('OpenAI key', ['sk-proj-', 'sk-svcacct-', 'sk-admin-'], URL_SAFE, 20),
  withDigit(token('API key', ['sk-', 'gsk_', 'xai-', 'csk-', 'pplx-'], URL_SAFE, 30)),
  token('GitHub token', ['ghp_', 'gho_', 'ghu_', 'ghs_', 'ghr_'], ALPHANUMERIC, 30),
  token('GitHub token', ['github_pat_'], String.raw`\w`, 40),
  token('GitLab token', ['glpat-', 'glrt-', 'gldt-'], DOTTED, 20),
  token('AWS key', ['AKIA', 'ASIA'], '[A-Z0-9]', 16, 16),
  token('Google key', ['AIza'], URL_SAFE, 35),
  token('Google token', ['ya29.', 'GOCSPX-'], DOTTED, 24, 2048),
  token('Slack token', ['xoxb-', 'xoxp-', 'xoxa-', 'xoxr-', 'xoxs-', 'xapp-'], URL_SAFE, 20),
  token('Slack webhook', ['hooks.slack.com/services/'], '[A-Za-z0-9/]', 30),
  token('Stripe key', ['sk_live_', 'sk_test_', 'rk_live_', 'rk_test_', 'whsec_'], ALPHANUMERIC, 20),
  token('npm token', ['npm_'], ALPHANUMERIC, 36),
  token('PyPI token', ['pypi-Ag'], URL_SAFE, 50, 1024),
  token('Hugging Face token', ['hf_'], ALPHANUMERIC, 34),
  token('SendGrid key', ['SG.'], DOTTED, 66),
  token('DigitalOcean token', ['dop_v1_', 'doo_v1_'], '[a-f0-9]', 64),
  withDigit(token('Clew token', ['clew_'], URL_SAFE, 43)),
  // A header that opens with "alg", "typ" or "kid". Other JSON in base64, such as a source map, is no secret.
  token('JSON web token', ['eyJhbGci', 'eyJ0eXAi', 'eyJraWQi'], DOTTED, 40, 4096),
  {
    ...token(
      'authorization',
      ['Authorization', 'authorization'].flatMap((name) => [`${name}: Bearer `, `${name}: Basic `]),
      String.raw`[\w.~+/=-]`,
      16,
      4096,
    ),
    kept: /^(\S+ \S+ ).*()$/,
  },
  {
    name: 'password',
    starts: ['://'],
    rest: `${URL_USER}:(?!${SAMPLE_PASSWORD}@)${URL_PASSWORD}{3,200}@`,
    unfinished: `${URL_USER}(?::${URL_PASSWORD}{0,200})?`,
    kept: /^(:\/\/[^:]*:).*(@)$/,
    anywhere: true,
  },
  {
    name: 'private key',
    starts: ['-----BEGIN '],
    rest: `${PRIVATE_KEY_HEADER}(?=${PRIVATE_KEY_BODY}{0,200}?${BASE64}{40})${PRIVATE_KEY_BODY}{40,12000}(?:-----END [A-Z ]{0,40}-----)?`,
    unfinished: `(?:[A-Z ]{0,40}-{0,4}|${PRIVATE_KEY_HEADER}${PRIVATE_KEY_BODY}{0,12000}(?:-----[A-Z ]{0,44}-{0,4})?)`,
    anywhere: true,
  },
];
