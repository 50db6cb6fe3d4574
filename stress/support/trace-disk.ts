// Reports this process's syncs and writes, in order. Import it first, since modules keep the functions that they find.
import { EventEmitter } from 'node:events';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { resolve } from 'node:path';

export interface DiskCall {
  kind: 'sync' | 'rename' | 'remove' | 'append';
  path: string;
  /** The old name of what was renamed. */
  from?: string;
  /** What was appended. */
  text?: string;
}

/** A write is told of as it begins, and a sync once it has ended. */
export const disk = new EventEmitter<{ call: [DiskCall] }>();

const opened = new Map<number, string>();
const noteSync = (descriptor: number) => disk.emit('call', { kind: 'sync', path: opened.get(descriptor) });

function wrap(owner: object, name: string, around: (original, ...args) => unknown): void {
  const original = owner[name].bind(owner);
  owner[name] = (...args) => around(original, ...args);
}

function noteBefore(owner: object, name: string, callOf: (...args) => DiskCall): void {
  wrap(owner, name, (original, ...args) => {
    disk.emit('call', callOf(...args));
    return original(...args);
  });
}

wrap(fs, 'openSync', (openSync, path, ...rest) => {
  const descriptor = openSync(path, ...rest);
  opened.set(descriptor, resolve(String(path)));
  return descriptor;
});
for (const name of ['fdatasync', 'fsync'])
  wrap(fs, name, (sync, descriptor, done) =>
    sync(descriptor, (error) => {
      noteSync(descriptor);
      done(error);
    }),
  );
wrap(fs.promises, 'open', async (open, path, ...rest) => {
  const file = await open(path, ...rest);
  opened.set(file.fd, resolve(String(path)));
  for (const name of ['sync', 'datasync']) wrap(file, name, (sync) => sync().then(() => noteSync(file.fd)));
  return file;
});

const renaming = (from, to): DiskCall => ({ kind: 'rename', path: String(to), from: String(from) });
noteBefore(fs, 'renameSync', renaming);
noteBefore(fs.promises, 'rename', renaming);
const removing = (path): DiskCall => ({ kind: 'remove', path: String(path) });
for (const name of ['unlinkSync', 'rmdirSync', 'rmSync']) noteBefore(fs, name, removing);
noteBefore(fs.promises, 'rm', removing);
noteBefore(fs, 'appendFileSync', (file, text) => ({
  kind: 'append',
  path: opened.get(file) ?? file,
  text: String(text),
}));
syncBuiltinESMExports();
