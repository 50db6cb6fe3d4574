// Gives the assistant the user's and the project's instructions and skills, and an external agent what it lacks of them.
import { countOf } from '../../../shared/text.ts';
import type { AgentSetup } from '../../agents/acp/prompt/agent-setup.ts';
import type { Attempt } from '../../agents/agent.ts';
import { bytesIn, tokensOf } from '../../agents/assistant/tokens.ts';
import { describeInstructions, instructionsInContext } from '../../agents/history/as-sent.ts';
import type { ExtensionPart, FittedExtension } from '../../agents/tools/tool.ts';
import { realPathSoFar } from '../../disk/real-path.ts';
import { isModelInvocable } from '../../workspace/setup/catalog.ts';
import { InstructionReader, userFilesOf, type Instructions } from '../../workspace/setup/instructions.ts';
import { AttemptSetup, type SetupHost } from './attempt-setup.ts';
import { expandRequest } from './expand-request.ts';
import { allowUsedSkills, listSkills, skillTool } from './skills.ts';
import { justWorkedOn } from './worked-on.ts';

/** The most of a model's window that each may take, so that none can crowd out the conversation. */
const SHARE = { opening: 0.5, later: 0.15, skills: 0.1 };

/** Those that fit, as they are sent. */
async function admit(setup: AttemptSetup, all: Instructions[], tokens: number): Promise<Instructions[]> {
  const admitted: Instructions[] = [];
  const skipped: string[] = [];
  for (const file of all) {
    const { path, text } = file;
    if (tokensOf(text) > tokens) {
      skipped.push(`${path} is skipped. It would take too much of this model’s context.`);
      continue;
    }
    tokens -= tokensOf(text);
    admitted.push(file.mayHoldKeys ? { ...file, text: await setup.masked(text) } : file);
  }
  await setup.report(skipped);
  return admitted;
}

/** They join the conversation, so the request begins as before. One that a cut or a rewind took is given again. */
async function addFolderInstructions(setup: AttemptSetup, opening: InstructionReader, tokens: number) {
  const { thread, workspace, save } = setup.attempt;
  const paths = workspace ? await justWorkedOn(thread, workspace) : [];
  if (paths.length === 0) return;
  await setup.untilReady();
  const { found } = await setup.read((files) =>
    new InstructionReader(files, opening.seen).readFor(paths, opening.scoped),
  );
  const given = found.length > 0 ? instructionsInContext(thread) : undefined;
  for (const { path, text } of await admit(setup, found, tokens))
    if (given?.get(path) !== text) await save({ type: 'instructions', path, text });
}

export const setupExtension =
  (host: SetupHost): FittedExtension =>
  async (attempt, { window }) => {
    const setup = new AttemptSetup(host, attempt);
    const opening = await setup.read((files) => new InstructionReader(files).readOpening());
    const parts: ExtensionPart[] = (await admit(setup, opening.found, window * SHARE.opening)).map(
      (file) => ({
        kind: 'instructions',
        name: file.path,
        text: describeInstructions(file),
      }),
    );

    const catalog = await setup.catalog();
    const skills = catalog.values().filter(isModelInvocable).toArray();
    const { text, unlisted } = listSkills(skills, bytesIn(window * SHARE.skills));
    if (skills.length > 0)
      parts.push({ kind: 'skills', name: countOf(skills.length - unlisted, 'skill'), text });
    if (unlisted > 0)
      await setup.report([
        `This model’s context has no room to list ${countOf(unlisted, 'skill')}. Type / to use one.`,
      ]);
    allowUsedSkills(attempt, catalog);

    await expandRequest(setup);
    return {
      instructions: parts.map((part) => part.text).join('\n\n') || undefined,
      parts,
      tools: skills.length > 0 ? [skillTool(setup, skills)] : [],
      beforeRequest: () => addFolderInstructions(setup, opening, window * SHARE.later),
    };
  };

export function agentSetup(host: SetupHost, attempt: Attempt): AgentSetup {
  const setup = new AttemptSetup(host, attempt);
  return {
    expand: (own) => expandRequest(setup, own),
    async instructions(convention) {
      const found = await setup.read(async (files) => {
        const { user } = files;
        const itsOwn = user && convention ? userFilesOf(user)[convention] : [];
        const reader = new InstructionReader(files, itsOwn.map(realPathSoFar));
        if (user) await reader.readClews(user);
        return reader.found;
      });
      return (await admit(setup, found, Infinity)).map(describeInstructions).join('\n\n');
    },
  };
}
