// The entry of `clew`. It only turns on the compile cache, which must happen before the program is loaded.
import { enableCompileCache } from 'node:module';

enableCompileCache();
const { runProgram } = await import('./program.ts');
process.exitCode = await runProgram(process.argv.slice(2));
