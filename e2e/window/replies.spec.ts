import { expect, test } from '../support/clew.ts';
import { openWindow } from './drive.ts';

const fenced = (language: string, text: string) => `\`\`\`${language}\n${text}\n\`\`\``;

const ARABIC = 'sum.js هو الملف الذي يجمع الأعداد';
/** A billion squares. */
const ENDLESS = `<svg><rect id="n0" width="9" height="9"/>${Array.from({ length: 9 }, (_, n) => `<g id="n${n + 1}">${`<use href="#n${n}"/>`.repeat(10)}</g>`).join('')}</svg>`;
const REPLY = [
  'Use 3~5 workers and 10~20 threads, for $5 and $10: $x*y*z$.',
  '\\[\nE\n=\nmc^2\n\\]',
  ARABIC,
  fenced('mermaid', 'graph LR\nA[Parse] --> B[Render]'),
  fenced('mermaid', 'graph LR\nA['),
  fenced('svg', '<svg viewBox="0 0 8 1"><script>alert(1)</script><circle r="1"/></svg>'),
  ENDLESS,
  'Then retry `budget` ends it.',
].join('\n\n');

test('a reply is typeset and drawn, and can be searched, read and copied as source', async ({ clew }) => {
  clew.connectModel();
  clew.model.reply(`We retry. ${'Filler. '.repeat(50)}\n\n${REPLY}`);
  const ui = await openWindow(clew);
  const refusals: string[] = [];
  ui.page.on(
    'console',
    (message) => /Content Security/.test(message.text()) && refusals.push(message.text()),
  );
  const currentMatch = () =>
    ui.page.evaluate(() =>
      Array.from(CSS.highlights.get('current-match') ?? [], (range) => range.startContainer.textContent),
    );

  await ui.composer.fill(ARABIC);
  await expect(ui.composer).toHaveCSS('direction', 'rtl');
  await ui.ask(ARABIC);
  const reply = ui.timeline.getByRole('article', { name: 'Reply' });
  await expect(reply).toContainText('Use 3~5 workers and 10~20 threads, for $5 and $10');
  for (const place of [reply, ui.turn(1), ui.sidebar])
    await expect(place.getByText(ARABIC)).toHaveCSS('direction', 'rtl');
  await expect(reply.locator('.katex')).toHaveCount(2);
  for (const name of ['Mermaid diagram', 'SVG picture'])
    await expect
      .poll(() => reply.getByAltText(name).evaluate((image) => image.naturalWidth))
      .toBeGreaterThan(0);
  await expect(reply).toContainText(/Not drawn.*Unclosed node label/);
  await expect(reply).toContainText('This SVG is too complex to paint.');

  await ui.pick('Mod+J', 'retry budget');
  await expect.poll(currentMatch).toEqual(['Then retry ']);

  // A match in a formula or a diagram brings back its source.
  await ui.press('Mod+F');
  const find = ui.page.getByRole('textbox', { name: 'Find in thread' });
  await find.fill('mc^2');
  await expect.poll(currentMatch).toEqual(['\\[\nE\n=\nmc^2\n\\]']);
  await expect(reply.locator('.katex').last()).toBeHidden();
  await find.fill('B[Render]');
  await expect(reply.getByAltText('Mermaid diagram')).toBeHidden();
  await ui.press('Escape');
  await expect(reply.getByAltText('Mermaid diagram')).toBeVisible();

  await reply.getByRole('button', { name: 'Show source' }).last().click();
  expect(await reply.locator('pre').textContent()).toContain(REPLY);
  await ui.pick('Mod+K', 'Copy last reply');
  await expect(ui.toasts).toContainText('Copied the last reply');
  expect(refusals).toEqual([]);
});
