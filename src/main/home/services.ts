// The parts whose work can take long. Each is loaded on first use, in this thread or in a worker of its own.
import type { Clock } from '../../shared/clock.ts';
import type { AttachProgress } from '../../shared/ipc/attachment-calls.ts';
import { MIB } from '../../shared/limits.ts';
import type { ImportProgress } from '../../shared/transfer.ts';
import type { Checkpoints } from '../workspace/checkpoints/checkpoints.ts';
import type { Transcripts } from '../conversation/fork/transcripts.ts';
import type { Service } from '../conversation/stores.ts';
import type { Media } from '../store/media/media.ts';
import type { Picker } from '../store/picker/picker.ts';
import { checkpointSettings } from '../store/settings/checkpoint-settings.ts';
import { SettingsStore } from '../store/settings/settings-store.ts';
import type { Diagrams } from '../transfer/diagrams.ts';
import type { Transfer } from '../transfer/transfer.ts';
import type { FileNames } from '../workspace/file-names.ts';
import type { HomePaths } from './paths.ts';
import type { OpenToSweep, SweepJob } from './sweep-job.ts';

export interface Services {
  picker: Service<Picker>;
  checkpoints: Service<Checkpoints>;
  transcripts: Service<Transcripts>;
  transfer: Service<Transfer>;
  media: Service<Media>;
  fileNames: Service<FileNames>;
  diagrams: Service<Diagrams>;
  sweepJob: Service<SweepJob>;
}
export type ServiceName = keyof Services;

/** What a service tells the home without being asked. */
export interface ServiceEvents {
  threadsChanged: (ids: string[]) => void;
  checkpointsEvicted: () => void;
  attachProgress: (progress: AttachProgress) => void;
  importProgress: (progress: ImportProgress) => void;
}

export interface ServiceContext {
  paths: HomePaths;
  clock: Clock;
  events: ServiceEvents;
  openToSweep: OpenToSweep;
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
  async checkpoints({ paths, clock, events }) {
    const { Checkpoints } = await import('../workspace/checkpoints/checkpoints.ts');
    const settings = checkpointSettings(new SettingsStore(paths.home));
    return new Checkpoints({
      storesFolder: paths.checkpoints,
      rescueFolder: paths.rescued,
      excluded: paths.own,
      home: paths.userHome,
      clock,
      sizeLimit: () => settings.read().max_gb * 1024 * MIB,
      onEvicted: events.checkpointsEvicted,
    });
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
  async diagrams() {
    const { Diagrams } = await import('../transfer/diagrams.ts');
    return new Diagrams();
  },
  async sweepJob({ openToSweep }) {
    const { SweepJob } = await import('./sweep-job.ts');
    return new SweepJob(openToSweep);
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

/**
 * A proxy for a service, which passes each method to `call`. That works as all of a service's methods are async.
 * The method of one of its parts is named by a path, such as `review.list`.
 */
export function forwarding<Name extends ServiceName>(
  _name: Name,
  call: (method: string, args: unknown[]) => Promise<unknown>,
): Services[Name] {
  const member = (path: string[], target: object): object =>
    new Proxy(target, {
      get(_target, name) {
        const inner = [...path, String(name)];
        return name === 'then'
          ? undefined
          : member(inner, (...args: unknown[]) => call(inner.join('.'), args));
      },
    });
  return member([], {}) as Services[Name];
}

export async function callMethod(service: object, method: string, args: unknown[]): Promise<unknown> {
  const [name = '', ...rest] = method.split('.');
  const member: unknown = Reflect.get(service, name);
  if (rest.length > 0 && member instanceof Object) return callMethod(member, rest.join('.'), args);
  if (typeof member !== 'function') throw new TypeError(`No method ${method}`);
  return await Reflect.apply(member, service, args);
}

/** A service that has not started has nothing to do for these. */
const STARTS_NOTHING = ['close', 'saved'];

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
    if (STARTS_NOTHING.includes(method) && !started) return undefined;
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
