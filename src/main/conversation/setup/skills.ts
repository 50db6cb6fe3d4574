// Skills for the assistant: a list of names and descriptions, and a tool that loads one.
import { basename, dirname } from 'node:path';
import { z } from 'zod';
import { ClewError } from '../../../shared/errors.ts';
import { oneLine } from '../../../shared/text.ts';
import type { Attempt } from '../../agents/agent.ts';
import { defineTool, internalPlan, type Tool } from '../../agents/tools/tool.ts';
import { realPathSoFar } from '../../disk/real-path.ts';
import type { ThreadReader } from '../../store/threads/thread-reader.ts';
import type { Template } from '../../workspace/setup/catalog.ts';
import type { AttemptSetup } from './attempt-setup.ts';
import { folderOf, renderTemplate, type Use } from './render-template.ts';

/** A skill that was used longer ago is loaded again, which bounds the search. */
const SEARCHED_EVENTS = 500;
const SHORTER_DESCRIPTIONS = [250, 100, 40];

const INTRODUCTION =
  'These skills hold instructions for particular tasks. When one fits the task, load it with the skill tool before you begin, and again if its text is no longer in the conversation:';

/** Descriptions are shortened to fit `bytes`, down to names alone. Then the last skills go unlisted. */
export function listSkills(skills: Template[], bytes: number): { text: string; unlisted: number } {
  const lineOf = ({ name, description }: Template, length: number) =>
    `- ${name}: ${description.length > length ? oneLine(description, length) : description}`;
  for (const length of [Infinity, ...SHORTER_DESCRIPTIONS]) {
    const text = [INTRODUCTION, ...skills.map((skill) => lineOf(skill, length))].join('\n');
    if (Buffer.byteLength(text) <= bytes) return { text, unlisted: 0 };
  }
  const lines = skills
    .map(({ name }) => `- ${name}`)
    .filter((line) => (bytes -= Buffer.byteLength(line) + 1) >= 0);
  return { text: [INTRODUCTION, ...lines].join('\n'), unlisted: skills.length - lines.length };
}

/** A linked SKILL.md opens the folder that it leads to only if that is a skill of the user's own. */
function filesOf(skill: Template): string[] {
  const { path, real, bounds } = skill.file;
  const isUsersSkill = bounds === null && basename(real) === basename(path);
  return isUsersSkill || folderOf(skill) === realPathSoFar(dirname(path)) ? [folderOf(skill)] : [];
}

export async function useSkill(setup: AttemptSetup, skill: Template, use: Use): Promise<string> {
  const text = await renderTemplate(setup, skill, use);
  await setup.attempt.save({ type: 'skill_use', name: skill.name });
  allowUsedSkills(setup.attempt, await setup.catalog());
  return text;
}

/** The folders of the skills that the thread has used. It goes by name, so an imported log can open no other. */
function usedSkillFolders(thread: ThreadReader, catalog: Map<string, Template>): string[] {
  return thread
    .before(Infinity, ['other'])
    .take(catalog.size === 0 ? 0 : SEARCHED_EVENTS)
    .flatMap((entry) => {
      const skill = entry.type === 'skill_use' ? catalog.get(entry.name) : undefined;
      return skill?.kind === 'skill' ? filesOf(skill) : [];
    })
    .toArray();
}

/** The thread is searched at the first action, so a turn that has none does not pay for it. */
export function allowUsedSkills({ thread, granted }: Attempt, catalog: Map<string, Template>): void {
  let folders: string[] | undefined;
  granted.folders = () => (folders ??= usedSkillFolders(thread, catalog));
}

export const skillTool = (setup: AttemptSetup, skills: Template[]): Tool =>
  defineTool({
    name: 'skill',
    description: 'Load the instructions of one of the listed skills.',
    input: z.object({ name: z.string(), arguments: z.string().optional().describe('What it is to work on') }),
    target: ({ name }) => name,
    plan({ name, arguments: argument = '' }) {
      const wanted = name.replace(/^\//, '');
      const skill =
        skills.find((each) => each.name === wanted) ?? skills.find(({ alias }) => alias === wanted);
      if (!skill) throw new ClewError('not_found', `There is no skill "${name}" for you to load.`);
      return internalPlan(async () => ({ output: await useSkill(setup, skill, { argument, by: 'model' }) }));
    },
  });
