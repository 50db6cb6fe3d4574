/** With this switch, the desktop app tells the command that started it how the start went. */
export const REPORT_START = 'report-start';
/** What it prints on stdout once its page has loaded. */
export const STARTED = 'Clew has started';
