import { offerOf, saveWorktreeSettings } from '../../conversation/worktree/offer.ts';
import type { Home } from '../../home/open-home.ts';
import { ask, canAsk } from '../prompts.ts';
import { spelledOut, tell } from '../terminal.ts';

/** Asks, once for a project, whether its worktrees get the usual ignored files. */
export async function offerIncludes(home: Home, project: string): Promise<void> {
  const { usual_includes } = await offerOf(home, project);
  if (usual_includes.length === 0) return;
  const names = spelledOut(usual_includes.join(', '));
  if (!canAsk()) {
    tell(`The worktree does not get the ignored ${names}. Name them in .worktreeinclude if it should.`);
    return;
  }
  const answer = await ask(`Copy the ignored ${names} into this project's worktrees? [y/N] `);
  if (answer === '') return;
  await saveWorktreeSettings(home, project, { include: /^y(es)?$/i.test(answer) ? usual_includes : [] });
}
