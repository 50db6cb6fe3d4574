export const KIB = 1024;
export const MIB = 1024 * KIB;
export const GIB = 1024 * MIB;

export const TITLE_CHARACTERS = 120;
export const PROMPT_BYTES = 4 * MIB;
/** Tool input or output past this goes to a blob, and the log keeps a preview. */
export const INLINE_BYTES = 8 * KIB;
export const ATTACHMENT_BYTES = 4 * GIB;
/** A paste past this becomes an attachment. */
export const PASTE_BYTES = 32 * KIB;
export const PAGE_ENTRIES = 500;
/** The threads whose diffstats one call may ask for. */
export const MOST_STATS = 100;
/** How much of a running command's output a window holds. */
export const LIVE_OUTPUT_CHARACTERS = 16 * KIB;
/** How many may run in the background at once. */
export const PROGRAMS_OF_THREAD = 20;
export const DAY_MS = 24 * 60 * 60_000;
export const MOST_KEEP_DAYS = 3650;
export const SESSION_IDLE_MS = 10 * 60_000;
export const CHECKPOINTS_ALWAYS_KEPT = 64;

export const API_LIMITS = {
  threads: 500,
  messageBytes: 32 * KIB,
  /** Of one message, and likewise the new messages of one run. */
  parts: 20,
  /** A run carries the client's whole history, and its images. */
  runBytes: 32 * MIB,
  historyMessages: 200_000,
  requestBytes: 64 * KIB,
  runsOfUser: 256,
  runs: 512,
} as const;

/** What can be typed in answer to an agent's question. */
export const ANSWER_CHARACTERS = 10_000;
