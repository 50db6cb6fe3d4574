// The agents that Clew knows how to start.
import { claudeCode } from './claude-code.ts';
import { codex } from './codex.ts';
import { gemini } from './gemini.ts';
import { opencode } from './opencode.ts';
import type { Preset } from './preset.ts';

export const PRESETS: readonly Preset[] = [claudeCode, codex, gemini, opencode];
