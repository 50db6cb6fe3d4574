// The keys that work while the diff or the list of files has the focus.
import type { CommandId } from '../../../shared/commands.ts';

export type ReviewCommand = Extract<CommandId, `review.${string}`>;

interface Binding {
  /** `Mod` is Ctrl, or ⌘ on a Mac. The first is the one that hints show. */
  keys: string[];
  label: string;
  /** Holding the key does it again and again. */
  repeats?: true;
}

const MOVING = {
  down: { keys: ['J', 'ArrowDown'], label: 'Next line', repeats: true },
  up: { keys: ['K', 'ArrowUp'], label: 'Previous line', repeats: true },
  'review.nextHunk': { keys: ['N'], label: 'Next hunk', repeats: true },
  'review.previousHunk': { keys: ['P'], label: 'Previous hunk', repeats: true },
  'review.nextFile': { keys: ['Shift+N'], label: 'Next file', repeats: true },
  'review.previousFile': { keys: ['Shift+P'], label: 'Previous file', repeats: true },
  'review.goToFile': { keys: ['F'], label: 'Go to file' },
  first: { keys: ['Home'], label: 'Start' },
  last: { keys: ['End'], label: 'End' },
  leave: { keys: ['Escape'], label: 'Back to the message' },
} satisfies Record<string, Binding>;

const READING = {
  'review.turn': { keys: ['1'], label: 'This turn' },
  'review.thread': { keys: ['2'], label: 'This thread' },
  'review.uncommitted': { keys: ['3'], label: 'Uncommitted' },
  'review.split': { keys: ['S'], label: 'Unified or split' },
  'review.fileList': { keys: ['L'], label: 'List of files' },
  'review.expand': { keys: ['E'], label: 'More lines around the hunk' },
  activate: { keys: ['Enter'], label: 'Fold, expand or comment' },
  'review.viewed': { keys: ['V'], label: 'Mark as viewed, and go on' },
  'review.edit': { keys: ['O'], label: 'Open in the editor' },
  'review.keys': { keys: ['?'], label: 'These keys' },
} satisfies Record<string, Binding>;

const COMMENTING = {
  selectDown: { keys: ['Shift+J', 'Shift+ArrowDown'], label: 'Select down', repeats: true },
  selectUp: { keys: ['Shift+K', 'Shift+ArrowUp'], label: 'Select up', repeats: true },
  oldSide: { keys: ['ArrowLeft'], label: 'Old side' },
  newSide: { keys: ['ArrowRight'], label: 'New side' },
  'review.comment': { keys: ['C'], label: 'Comment' },
  deleteComment: { keys: ['Delete', 'Backspace'], label: 'Delete the comment' },
  submit: { keys: ['Mod+Enter'], label: 'Send them, or commit' },
} satisfies Record<string, Binding>;

/** What changes files takes a modifier, so that words typed here by mistake revert nothing. */
const CHANGING = {
  'review.revertHunk': { keys: ['Mod+Backspace'], label: 'Revert the hunk' },
  'review.revertFile': { keys: ['Mod+Shift+Backspace'], label: 'Revert the file' },
  'review.undo': { keys: ['Mod+Z'], label: 'Undo' },
  'review.choose': { keys: ['X'], label: 'Tick the hunk or file' },
  'review.commit': { keys: ['Shift+C'], label: 'Commit' },
} satisfies Record<string, Binding>;

export const KEY_GROUPS: Record<string, Record<string, Binding>> = {
  Move: MOVING,
  Read: READING,
  Comment: COMMENTING,
  'Revert and commit': CHANGING,
};

const BINDINGS = { ...MOVING, ...READING, ...COMMENTING, ...CHANGING };

export type Bound = keyof typeof BINDINGS;
/** What only a key does. */
export type KeyAction = Exclude<Bound, CommandId>;

type Keystroke = Pick<
  KeyboardEvent,
  'key' | 'code' | 'ctrlKey' | 'metaKey' | 'altKey' | 'shiftKey' | 'repeat'
>;

/** Digits, and letters on a layout with no Latin ones, go by the key's position. */
function nameOf({ key, code, ctrlKey, metaKey, shiftKey }: Keystroke): string {
  const name =
    /^[ -~]+$/.test(key) && !(code.startsWith('Digit') && key !== '?')
      ? key
      : code.replace(/^(Key|Digit)/, '');
  const modifiers = `${ctrlKey || metaKey ? 'Mod+' : ''}${shiftKey && key !== '?' ? 'Shift+' : ''}`;
  return modifiers + (name.length === 1 ? name.toUpperCase() : name);
}

/** Null for a key that is held down and acts only once. */
export function actionFor(stroke: Keystroke): Bound | null | undefined {
  if (stroke.altKey) return undefined;
  // Object.entries forgets the type of the keys.
  const [action, binding] =
    (Object.entries(BINDINGS) as [Bound, Binding][]).find(([, { keys }]) => keys.includes(nameOf(stroke))) ??
    [];
  return binding && stroke.repeat && !binding.repeats ? null : action;
}

const SYMBOLS = { ArrowDown: '↓', ArrowUp: '↑', ArrowLeft: '←', ArrowRight: '→', Escape: 'Esc' };

export function keyLabel(keys: string, mac: boolean): string {
  const named = Object.entries(SYMBOLS).reduce((label, [key, symbol]) => label.replace(key, symbol), keys);
  return mac
    ? named.replace('Mod+Shift+', '⇧⌘').replace('Mod+', '⌘').replace('Shift+', '⇧')
    : named.replace('Mod', 'Ctrl');
}

export const hintFor = (action: Bound, mac: boolean): string => keyLabel(BINDINGS[action].keys[0] ?? '', mac);
