import { app } from 'electron';

/** What a launch asks for. A second launch hands it to the first. */
export interface Launch {
  project: string | null;
  quick: boolean;
}

export const thisLaunch = (): Launch => ({
  project: app.commandLine.getSwitchValue('project') || null,
  quick: app.commandLine.hasSwitch('quick'),
});
