// The parts whose work can take long. Each is loaded on first use, in this thread or in a worker of its own.
import type { Clock } from '../../shared/clock.ts';
import type { AttachProgress } from '../../shared/ipc/attachment-calls.ts';
import type { ImportProgress } from '../../shared/transfer.ts';
import type { Checkpoints } from '../workspace/checkpoints/checkpoints.ts';
import type { Transcripts } from '../conversation/fork/transcripts.ts';
import type { Service } from '../conversation/stores.ts';
import type { Media } from '../store/media/media.ts';
import type { Picker } from '../store/picker/picker.ts';
import type { Transfer } from '../transfer/transfer.ts';
import type { FileNames } from '../workspace/file-names.ts';
import type { HomePaths } from './paths.ts';
import type { Sweeper } from './sweeper.ts';

export interface Services {
  picker: Service<Picker>;
  checkpoints: Service<Checkpoints>;
  transcripts: Service<Transcripts>;
  transfer: Service<Transfer>;
  media: Service<Media>;
  fileNames: Service<FileNames>;
  sweeper: Service<Sweeper>;
}
export type ServiceName = keyof Services;

/** What a service tells the home without being asked. */
export interface ServiceEvents {
  threadsChanged: (ids: string[]) => void;
  attachProgress: (progress: AttachProgress) => void;
  importProgress: (progress: ImportProgress) => void;
}

export interface ServiceContext {
  paths: HomePaths;
  clock: Clock;
  events: ServiceEvents;
}

/** `onDeath` is told if the service's worker dies. */
export type ServiceHost = <Name extends ServiceName>(
  name: Name,
  context: ServiceContext,
  onDeath: () => void,
) => Promise<Services[Name]>;

const FACTORIES: { [Name in ServiceName]: (context: ServiceContext) => Promise<Services[Name]> } = {
  async picker({ paths, clock, events }) {
    const { Picker } = await import('../store/picker/picker.ts');
    return new Picker({
      cacheFile: paths.cache,
      threadsFolder: paths.threads,
      clock,
      onChange: events.threadsChanged,
    });
  },
  async checkpoints({ paths, clock }) {
    const { Checkpoints } = await import('../workspace/checkpoints/checkpoints.ts');
    return new Checkpoints({ root: paths.checkpoints, excluded: paths.own, clock });
  },
  async transcripts({ paths, clock }) {
    const { Transcripts } = await import('../conversation/fork/transcripts.ts');
    return new Transcripts(paths.threads, paths.blobs, clock);
  },
  async media({ paths, clock, events }) {
    const { Media } = await import('../store/media/media.ts');
    return new Media({ blobsFolder: paths.blobs, clock, onProgress: events.attachProgress });
  },
  async fileNames({ clock }) {
    const { FileNames } = await import('../workspace/file-names.ts');
    return new FileNames(clock);
  },
  async sweeper({ clock }) {
    const { Sweeper } = await import('./sweeper.ts');
    return new Sweeper(clock);
  },
  async transfer({ paths, clock, events }) {
    const { Transfer } = await import('../transfer/transfer.ts');
    const folders = {
      threadsFolder: paths.threads,
      blobsFolder: paths.blobs,
      sessionsFolder: paths.sessions,
      locksFolder: paths.locks,
    };
    return new Transfer({ ...folders, clock, onProgress: events.importProgress });
  },
};

export const inThisThread = <Name extends ServiceName>(
  name: Name,
  context: ServiceContext,
): Promise<Services[Name]> => FACTORIES[name](context);

/** An object whose every method goes through `call`. All of a service's methods are async, so it can stand for one. */
export function forwarding<Name extends ServiceName>(
  _name: Name,
  call: (method: string, args: unknown[]) => Promise<unknown>,
): Services[Name] {
  const method = (name: string | symbol) =>
    name === 'then' ? undefined : (...args: unknown[]) => call(String(name), args);
  return new Proxy({}, { get: (_target, name) => method(name) }) as Services[Name];
}

export async function callMethod(service: object, method: string, args: unknown[]): Promise<unknown> {
  const target: unknown = Reflect.get(service, method);
  if (typeof target !== 'function') throw new TypeError(`No method ${method}`);
  return await Reflect.apply(target, service, args);
}

/** Starts the service at its first call, and again if its worker has died. */
export function lazyService<Name extends ServiceName>(
  host: ServiceHost,
  name: Name,
  context: ServiceContext,
  onRestart?: () => void,
): Services[Name] {
  let started: Promise<Services[Name]> | undefined;
  let died = false;
  return forwarding(name, async (method, args) => {
    if (method === 'close' && !started) return undefined;
    const service = (started ??= host(name, context, () => {
      [started, died] = [undefined, true];
    }));
    if (died) {
      died = false;
      onRestart?.();
    }
    return callMethod(await service, method, args);
  });
}
