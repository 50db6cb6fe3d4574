import { expectAccessible } from '../support/accessibility.ts';
import { expect, test } from '../support/clew.ts';
import { openWindow } from './drive.ts';

test('one / menu serves a project’s commands and Clew’s, in the window and on the command line', async ({
  clew,
}) => {
  clew.connectModel();
  clew.write({
    'AGENTS.md': 'Use tabs.',
    '.claude/commands/review.md':
      '---\ndescription: Look it over\nargument-hint: [file]\n---\nCheck $ARGUMENTS.',
  });
  const sent = () => clew.model.requests.at(-1).messages.at(-1).content;
  const ui = await openWindow(clew, { project: true });
  const { page } = ui;
  await ui.composer.fill('/rev');
  await expect(page.getByRole('option')).toHaveText(['/review [file]Look it overProject command']);
  await page.keyboard.press('Enter');
  await ui.composer.pressSequentially('a.ts\n');
  await expect(ui.timeline).toContainText('Done.');
  await expect(ui.timeline).toContainText('/review a.ts');
  await ui.button(/^Sent \/\S+ from/).click();
  await expect(ui.timeline).toContainText('Check a.ts.');
  expect(sent()).toBe('Check a.ts.');

  await ui.composer.fill('/co');
  await expect(page.getByRole('option')).toHaveCount(2);
  await expectAccessible(page, 'the / menu');
  await ui.send('/context');
  await expect(page.getByRole('table', { name: 'Tokens by part' })).toContainText('AGENTS.md');
  expect(clew.model.requests).toHaveLength(1);

  expect((await clew.cli(['run', '/review b.ts'])).code).toBe(0);
  expect(sent()).toBe('Check b.ts.');
  expect(await clew.cli(['run', '/rewind'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('clew rewind'),
  });
  expect((await clew.cli(['run', '--resume', 'last', '/compact Keep a.ts'])).code).toBe(0);
  expect(sent()).toMatch(/Keep a\.ts$/);
  expect(clew.model.requests).toHaveLength(3);
});
