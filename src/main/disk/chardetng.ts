// Calls chardetng, Firefox's detector of encodings. Its package's own loader is for bundlers, and Node warns of it.
import { readPackageFile } from './package-file.ts';

interface Exports {
  memory: { buffer: ArrayBuffer };
  __wbindgen_malloc(size: number): number;
  /** Writes the address and the length of the encoding's name at `result`. */
  detect(result: number, address: number, length: number): void;
}

// TypeScript declares this only among the DOM's types.
declare const WebAssembly: {
  Module: new (code: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: Exports };
};

const loaded: { module?: object } = {};
const IMPORTS = {
  './chardetng_wasm_bg.js': {
    __wbindgen_throw() {
      throw new Error('The encoding could not be detected.');
    },
  },
};

/** The name that the Encoding Standard has for the likeliest encoding. */
export function guessEncoding(bytes: Uint8Array): string {
  loaded.module ??= new WebAssembly.Module(readPackageFile('chardetng-wasm', 'dist/chardetng_wasm_bg.wasm'));
  // Each guess has an instance of its own, so that nothing need be freed.
  const wasm = new WebAssembly.Instance(loaded.module, IMPORTS).exports;
  const [result, address] = [wasm.__wbindgen_malloc(8), wasm.__wbindgen_malloc(bytes.length)];
  Buffer.from(wasm.memory.buffer).set(bytes, address);
  wasm.detect(result, address, bytes.length);
  const memory = Buffer.from(wasm.memory.buffer);
  const name = memory.readUInt32LE(result);
  return memory.toString('utf8', name, name + memory.readUInt32LE(result + 4));
}
