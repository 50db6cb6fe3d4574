// A start that fails says why and ends, rather than holding the home's lock with no window.
import { app, dialog } from 'electron';
import { messageOf } from '../../shared/errors.ts';
import { REPORT_START, STARTED } from '../../shared/start-report.ts';

export function failToStart(error: unknown): void {
  console.error(messageOf(error));
  if (!app.commandLine.hasSwitch(REPORT_START)) dialog.showErrorBox('Clew could not start', messageOf(error));
  app.exit(1);
}

export function reportStart(): void {
  // The `clew` command closes these pipes once the window is up, and later writes would throw.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);
  if (!app.commandLine.hasSwitch(REPORT_START)) return;

  app.once('web-contents-created', (_event, contents) => {
    const died = (_event: unknown, { reason }: { reason: string }) =>
      failToStart(`The page's process ended before it had loaded: ${reason}.`);
    contents.once('render-process-gone', died).once('did-finish-load', () => {
      contents.off('render-process-gone', died);
      console.log(STARTED);
    });
  });
}
