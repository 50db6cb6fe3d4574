// Usage: import-once.ts HOME PATH. A process of its own, so that its peak memory is the import's.
import { openHome } from '../../src/main/home/open-home.ts';

const [folder, path = ''] = process.argv.slice(2);
await using home = openHome({ env: { CLEW_HOME: folder } });
const report = await home.transfer.import([path]);
console.log(JSON.stringify({ ...report, peak_bytes: process.resourceUsage().maxRSS * 1024 }));
