// Usage: try-shape-unprivileged.ts SHAPE_AS_JSON
import { tmpdir } from 'node:os';
import { tryShape } from './try-shape.ts';

const NOBODY = 65534;

if (process.getuid() === 0) {
  process.setgroups([]);
  process.setgid(NOBODY);
  process.setuid(NOBODY);
  process.env.HOME = tmpdir();
}
await tryShape(JSON.parse(process.argv[2]));
