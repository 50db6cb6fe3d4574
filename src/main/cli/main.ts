// The entry of `clew`. It only turns on the compile cache, which must happen before the program is loaded.
import { enableCompileCache } from 'node:module';

enableCompileCache();
void import('./program.ts').then(async ({ runProgram }) => {
  process.exitCode = await runProgram(process.argv.slice(2));
});
