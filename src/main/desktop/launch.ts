import { app } from 'electron';
import { z } from 'zod';

/** What a launch asks for. A second launch hands it to the first. */
export const Launch = z.object({ project: z.string().nullable(), quick: z.boolean() });
export type Launch = z.infer<typeof Launch>;

export const thisLaunch = (): Launch => ({
  project: app.commandLine.getSwitchValue('project') || null,
  quick: app.commandLine.hasSwitch('quick'),
});
