import { lstatSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from '../../testing/home.ts';
import { writeFiles } from '../../testing/sandbox.ts';
import { userRules } from '../../workspace/policy/rule-sources.ts';
import { apiSettings } from './api-settings.ts';
import { CommentedJson } from './commented-json.ts';

const save = (world, content) => writeFiles(world.home, { 'settings.json': content });
const saved = (world) => readFileSync(join(world.home, 'settings.json'), 'utf8');

const BY_HAND = `// mine
{
	"theme": "Dark", // easier on the eyes
	"mode": "Accept edits",
	"later": "é",
	"permissions": {
		"allow": [], "ask": [],
		"deny": [
			"Bash(rm:*)", // never
			// not on Fridays
			"Bash(git push:*)",
			"Read(.env)" // keys
		],
	},
}
`.replaceAll('\n', '\r\n');

test.for(['utf8', 'utf16le'])(
  'a file saved by hand as %s is taken, and keeps its comments',
  async (encoding, { world }) => {
    const { settings } = world.core;
    save(world, Buffer.from(`\ufeff${BY_HAND}`, encoding));
    expect(settings.view()).toMatchObject({
      settings: { theme: 'dark', mode: 'accept_edits' },
      faults: [],
      problem: null,
    });

    await settings.update(() => ({ theme: 'light' }));
    await userRules(settings).update((lists) => ({
      ...lists,
      deny: ['Bash(rm:*)', 'Read(.env)', 'Edit(a)'],
    }));
    expect(saved(world)).toBe(
      BY_HAND.replace('Dark', 'light')
        .replace('\r\n\t\t\t"Bash(git push:*)",', '')
        .replace(' // keys', ', // keys\r\n\t\t\t"Edit(a)"'),
    );
  },
);

test('any change gives that very value, and loses no comment between the settings', () => {
  const value = fc.jsonValue({ maxDepth: 2 });
  const fields = fc.dictionary(fc.constantFrom('a', 'b', 'c', '"'), fc.oneof(value, fc.array(fc.nat(3))));
  const gap = fc.constantFrom('', ' ', '\n', ' // note, }\n', '/* note */');
  const notes = (text) => text.match(/\/[/*] note/g)?.length;
  fc.assert(
    fc.property(fields, fields, fc.infiniteStream(gap), fc.boolean(), (before, after, gaps, trailing) => {
      const next = () => gaps.next().value;
      const members = Object.entries(before).map(
        ([key, each]) => `${next()}${JSON.stringify(key)}: ${JSON.stringify(each)}${next()}`,
      );
      const text = `{${members.join(',')}${trailing && members.length > 0 ? ',' : ''}${next()}}`;
      const changed = new CommentedJson('file', text).holding(after);
      expect(changed.fields).toEqual(JSON.parse(JSON.stringify(after)));
      expect(notes(changed.text)).toBe(notes(text));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('a file that does not parse names its line, is never overwritten, and no model is asked', async ({
  world,
}) => {
  const content = '{\n"theme": "dark"\n"mode": "plan"}';
  const reason = 'settings.json is not valid JSON (line 3: comma expected).';
  save(world, content);
  expect(world.core.settings.view().problem).toContain(reason);
  await expect(world.core.settings.update(() => ({ mode: 'ask' }))).rejects.toThrow(reason);
  await expect(world.send('Hello')).rejects.toThrow(reason);
  expect(saved(world)).toBe(content);
});

test('a fault in one setting names its line, and blocks only what needs it', async ({ world }) => {
  const { settings } = world.core;
  const models = await world.core.models();
  const good = JSON.stringify({ base_url: world.model.url });
  save(
    world,
    `{"theme": "pink", "mode": "all",\n"endpoints": {\n"openai": {"base_url": 1},\n"good": ${good}},\n"model": 4}`,
  );
  expect(settings.view()).toMatchObject({ settings: { theme: 'system', mode: 'ask' }, problem: null });
  expect(settings.view().faults.map((fault) => fault.split(':')[0])).toEqual([
    '"theme" in settings.json, line 1',
    '"model" in settings.json, line 5',
    '"mode" in settings.json, line 1',
    '"endpoints.openai.base_url" in settings.json, line 3',
  ]);
  expect(await models.choose('good/a')).toMatchObject({ id: 'a' });
  await expect(models.choose(null)).rejects.toThrow('line 5');
  // Its prompt was meant for another server than the vendor's.
  await expect(models.choose('openai/a')).rejects.toThrow('line 3');

  await settings.update(() => ({ theme: 'system', model: null }));
  await settings.setEndpoint('good', undefined);
  expect(settings.view().faults).toHaveLength(2);
});

test.for([
  ['{"permissions": {"deny": ["Bash"]},\n"permissions": {"allow": ["Bash"]}}', 'line 1, is written again'],
  ['{"permissions": {\n"deny": ["Bash"],\n"deny": []}}', 'line 2, is written again'],
  ['{"permissions": {\n"Deny": ["Bash"]}}', '"permissions.Deny" in settings.json, line 2'],
  ['{"permissions": {\n"deny": "Bash"}}', '"permissions.deny" in settings.json, line 2'],
  ['{"api": {"grants": {"ann": {\n"mcp": "false"}}}}', '"api.grants.ann.mcp" in settings.json, line 2'],
])('faulty rules or grants are never taken for none: %s', ([content, reason], { world }) => {
  save(world, content);
  const section = content.includes('api') ? apiSettings : userRules;
  expect(() => section(world.core.settings).read()).toThrow(reason);
});

test('a file that is a link stays one', async ({ world }) => {
  writeFiles(world.root, { 'dotfiles/clew.json': '// nothing yet' });
  rmSync(world.core.settings.path, { force: true });
  symlinkSync(join(world.root, 'dotfiles/clew.json'), world.core.settings.path);
  await world.core.settings.update(() => ({ effort: 'low' }));
  expect(lstatSync(world.core.settings.path).isSymbolicLink()).toBe(true);
  expect(saved(world)).toBe('// nothing yet\n{\n  "effort": "low"\n}\n');
});
