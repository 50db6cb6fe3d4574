type Keystroke = Pick<KeyboardEvent, 'code' | 'ctrlKey' | 'metaKey' | 'altKey' | 'shiftKey'>;

/** A keystroke in Electron's syntax. Undefined unless it can serve everywhere without getting in the way of typing. */
export function toAccelerator({ code, ctrlKey, metaKey, altKey, shiftKey }: Keystroke): string | undefined {
  const key = /^(?:Key|Digit|Arrow)?([A-Z0-9]|F\d{1,2}|Space|Enter|Up|Down|Left|Right)$/.exec(code)?.[1];
  if (key === undefined || !(ctrlKey || metaKey || altKey || /^F\d/.test(key))) return undefined;
  return [ctrlKey && 'Ctrl', metaKey && 'Super', altKey && 'Alt', shiftKey && 'Shift', key]
    .filter(Boolean)
    .join('+');
}
