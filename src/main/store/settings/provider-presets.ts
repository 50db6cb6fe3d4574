// What differs between providers.

/** Which client speaks to it. Most vendors depart from OpenAI's API in ways that their own package knows. */
export type Protocol =
  | 'anthropic'
  | 'openai-responses'
  | 'openai-chat'
  | 'google'
  | 'ollama'
  | 'openrouter'
  | 'deepseek'
  | 'mistral'
  | 'groq'
  | 'cerebras'
  | 'xai'
  | 'together'
  | 'azure'
  | 'compatible';

export interface Preset {
  label: string;
  protocol: Protocol;
  /** Absent where each customer has an address, and names for models, of their own. */
  address?: string;
  addressVariable?: string;
  /** The vendors' own variables name the host, while the API lives under a version. */
  versionPath?: string;
  keyVariables: string[];
  /** The header that takes the key, if it is not a bearer token. */
  keyHeader?: string;
  /** What its list of models needs besides the key. */
  listing?: { query: string; headers?: Record<string, string> };
  defaultModel?: string;
  /** It reads a PDF's pages, and not only its text. */
  pdfs?: true;
  /** The models that take no images, where the provider does not say. */
  textOnlyModels?: RegExp;
  /** Its models never write their reasoning between `<think>` tags. */
  noThinkTags?: true;
  /** It refuses a user's message straight after a tool's result. */
  strictTurns?: true;
  /**
   * Users' own endpoints had this name before the preset did. An endpoint under it stays theirs unless it says
   * `preset`, and a key in the environment does not by itself make the provider the default.
   */
  optIn?: true;
}

export const PRESETS: Record<string, Preset> = {
  anthropic: {
    label: 'Anthropic',
    protocol: 'anthropic',
    address: 'https://api.anthropic.com',
    addressVariable: 'ANTHROPIC_BASE_URL',
    versionPath: '/v1',
    keyVariables: ['ANTHROPIC_API_KEY'],
    keyHeader: 'x-api-key',
    listing: { query: '?limit=1000', headers: { 'anthropic-version': '2023-06-01' } },
    defaultModel: 'claude-sonnet-5-5',
    pdfs: true,
    noThinkTags: true,
  },
  openai: {
    label: 'OpenAI',
    protocol: 'openai-responses',
    address: 'https://api.openai.com/v1',
    addressVariable: 'OPENAI_BASE_URL',
    keyVariables: ['OPENAI_API_KEY'],
    defaultModel: 'gpt-6-sol',
    pdfs: true,
    textOnlyModels: /^(gpt-3\.5|gpt-4(-0\d+)?$|o1-mini|o3-mini)/,
  },
  google: {
    label: 'Google',
    protocol: 'google',
    address: 'https://generativelanguage.googleapis.com',
    addressVariable: 'GOOGLE_GEMINI_BASE_URL',
    versionPath: '/v1beta',
    keyVariables: ['GEMINI_API_KEY', 'GOOGLE_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY'],
    keyHeader: 'x-goog-api-key',
    listing: { query: '?pageSize=1000' },
    defaultModel: 'gemini-flash-latest',
    pdfs: true,
    noThinkTags: true,
  },
  ollama: {
    label: 'Ollama',
    protocol: 'ollama',
    address: 'http://127.0.0.1:11434',
    addressVariable: 'OLLAMA_HOST',
    versionPath: '/v1',
    keyVariables: [],
  },
  lmstudio: {
    label: 'LM Studio',
    protocol: 'compatible',
    address: 'http://127.0.0.1:1234',
    addressVariable: 'LMSTUDIO_BASE_URL',
    versionPath: '/v1',
    keyVariables: [],
  },
  openrouter: {
    label: 'OpenRouter',
    protocol: 'openrouter',
    address: 'https://openrouter.ai/api/v1',
    addressVariable: 'OPENROUTER_BASE_URL',
    keyVariables: ['OPENROUTER_API_KEY'],
    defaultModel: '~anthropic/claude-sonnet-latest',
    optIn: true,
  },
  deepseek: {
    label: 'DeepSeek',
    protocol: 'deepseek',
    address: 'https://api.deepseek.com',
    addressVariable: 'DEEPSEEK_BASE_URL',
    keyVariables: ['DEEPSEEK_API_KEY'],
    defaultModel: 'deepseek-flash',
    optIn: true,
  },
  mistral: {
    label: 'Mistral',
    protocol: 'mistral',
    address: 'https://api.mistral.ai',
    addressVariable: 'MISTRAL_BASE_URL',
    versionPath: '/v1',
    keyVariables: ['MISTRAL_API_KEY'],
    defaultModel: 'mistral-medium-latest',
    strictTurns: true,
    optIn: true,
  },
  groq: {
    label: 'Groq',
    protocol: 'groq',
    address: 'https://api.groq.com',
    addressVariable: 'GROQ_BASE_URL',
    versionPath: '/openai/v1',
    keyVariables: ['GROQ_API_KEY'],
    defaultModel: 'openai/gpt-oss-120b',
    textOnlyModels: /gpt-oss|llama-3|kimi-k2-/,
    optIn: true,
  },
  cerebras: {
    label: 'Cerebras',
    protocol: 'cerebras',
    address: 'https://api.cerebras.ai',
    addressVariable: 'CEREBRAS_BASE_URL',
    versionPath: '/v1',
    keyVariables: ['CEREBRAS_API_KEY'],
    defaultModel: 'gpt-oss-120b',
    textOnlyModels: /gpt-oss/,
    optIn: true,
  },
  xai: {
    label: 'xAI',
    protocol: 'xai',
    address: 'https://api.x.ai',
    addressVariable: 'XAI_BASE_URL',
    versionPath: '/v1',
    keyVariables: ['XAI_API_KEY'],
    defaultModel: 'grok-4.7',
    optIn: true,
  },
  together: {
    label: 'Together',
    protocol: 'together',
    address: 'https://api.together.xyz',
    addressVariable: 'TOGETHER_BASE_URL',
    versionPath: '/v1',
    keyVariables: ['TOGETHER_API_KEY', 'TOGETHER_AI_API_KEY'],
    defaultModel: 'openai/gpt-oss-120b',
    optIn: true,
  },
  azure: {
    label: 'Azure OpenAI',
    protocol: 'azure',
    addressVariable: 'AZURE_OPENAI_ENDPOINT',
    versionPath: '/openai/v1',
    keyVariables: ['AZURE_OPENAI_API_KEY', 'AZURE_API_KEY'],
    keyHeader: 'api-key',
    pdfs: true,
    optIn: true,
  },
};
