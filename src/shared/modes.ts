/** The permission modes, from the one that allows least. Apart from their schema, so that `clew --help` loads no more. */
export const MODES = ['plan', 'ask', 'accept_edits', 'auto', 'allow_all'] as const;
