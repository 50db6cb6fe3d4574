import { expect, test } from 'vitest';
import { modelChoices } from './models.logic.ts';

const catalog = { providers: [{ label: 'Ollama', models: ['ollama/qwen:7b', 'ollama/qwen'] }] };
const offered = (query) => modelChoices(catalog, query).map(({ model }) => model);

test('an exact name comes first, and an unlisted provider/id can be typed', () => {
  expect(offered('ollama/qwen')).toEqual(['ollama/qwen', 'ollama/qwen:7b']);
  expect(offered(' lab/org/model ')).toEqual(['lab/org/model']);
  expect(offered('nothing')).toEqual([]);
});
