import { z } from 'zod';

/** A section whose entries are parsed one by one, so that a bad entry costs only itself. */
export const NamedEntries = z.record(z.string(), z.unknown());
