// The build that is handed out: the usual one, with the licences of what it bundles.
import { mergeConfig } from 'vite';
import config from '../electron.vite.config.ts';
import { licenceNotices } from './licence-notices.ts';

const [main, page] = [licenceNotices(), licenceNotices()];

export default mergeConfig(config, {
  main: { plugins: [main.gather, main.write] },
  renderer: { plugins: [page.gather, page.write], worker: { plugins: () => [page.gather] } },
});
