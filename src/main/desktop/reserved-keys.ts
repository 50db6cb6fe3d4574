// A global shortcut takes its keys from every app, so those that people type and edit with are refused.

const CONTROL = /^(ctrl|control|cmd|command|cmdorctrl|commandorcontrol)$/;
const COMMAND_ON_MAC = /^(super|meta)$/;

/** By the modifiers that are held, in this order. */
const RESERVED: Partial<Record<string, RegExp>> = {
  '': /^(?!f\d|media|volume|printscreen)/,
  shift: /^(?!f\d)/,
  control: /^(?!f\d|space)/,
  'control shift': /^([cvxz]|tab|left|right|up|down|home|end)$/,
  alt: /^(f4|tab|left|right)$/,
};

/** Why this accelerator must not be a global shortcut, if it must not. */
export function whyReserved(accelerator: string, platform: string): string | null {
  const names = accelerator.toLowerCase().replaceAll(' ', '').split('+');
  const key = names.pop() ?? '';
  const isControl = (name: string) =>
    CONTROL.test(name) || (platform === 'darwin' && COMMAND_ON_MAC.test(name));
  const held = names.map((name) => (isControl(name) ? 'control' : name)).sort();
  return RESERVED[held.join(' ')]?.test(key)
    ? `${accelerator} would stop working in every other app. Use two modifiers, as in Ctrl+Alt+K.`
    : null;
}
