import { join } from 'node:path';
import { z } from 'zod';
import { fromOutcome, messageOf, type Outcome } from '../../../shared/errors.ts';
import {
  DEFAULT_SETTINGS,
  Endpoint,
  ProviderId,
  Settings,
  type SettingsView,
} from '../../../shared/settings.ts';
import { EditableFile, rewriting } from './editable-file.ts';
import { NamedEntries } from './named-entries.ts';
import { ProjectSettings } from './project-settings.ts';
import { SettingsFile } from './settings-file.ts';

type Plain = Omit<Settings, 'endpoints'>;

/** One of a few words, also as the window writes it: "Dark", "Accept edits". */
const word = <T>(schema: z.ZodType<T>) =>
  z.preprocess(
    (value) => (typeof value === 'string' ? value.trim().toLowerCase().replace(/[ -]/g, '_') : value),
    schema,
  );

const { theme, agent, model, effort, mode, generate_titles } = Settings.shape;
const PLAIN: { [Key in keyof Plain]: z.ZodType<Plain[Key]> } = {
  theme: word(theme),
  agent,
  model,
  effort: word(effort),
  mode: word(mode),
  generate_titles,
};

const CredentialsFile = z.looseObject({ keys: z.record(z.string(), z.string()) });

export interface SettingsSection<T> {
  /** Fails as `damaged`, naming the setting and its line. */
  read(): T;
  update(change: (value: T) => T): Promise<void>;
}

export class SettingsStore {
  readonly path: string;
  readonly projects: ProjectSettings;
  readonly #lock: string;
  readonly #credentials: EditableFile<z.infer<typeof CredentialsFile>>;

  constructor(home: string) {
    const lock = join(home, 'locks', 'settings');
    this.path = join(home, 'settings.json');
    this.projects = new ProjectSettings(home, lock);
    this.#lock = lock;
    this.#credentials = new EditableFile(
      join(home, 'credentials', 'credentials.json'),
      lock,
      CredentialsFile,
      () => ({
        keys: {},
      }),
    );
  }

  /** For showing, and for what is safe at its default: whatever is faulty has that, and the view says why. */
  view(): SettingsView {
    try {
      return { ...viewOf(new SettingsFile(this.path)), problem: this.#credentials.readOrEmpty().problem };
    } catch (error) {
      return { settings: DEFAULT_SETTINGS, faults: [], problem: messageOf(error) };
    }
  }

  /** For acting on: a faulty value fails, since its default might send a prompt to the wrong server. */
  get<Key extends keyof Plain>(key: Key): Plain[Key] {
    return fromOutcome(plainIn(new SettingsFile(this.path), key));
  }

  /** By name, each with its fault if it has one. */
  endpoints(): Map<string, Outcome<Endpoint>> {
    const file = new SettingsFile(this.path);
    return endpointsIn(file, fromOutcome(file.setting('endpoints', NamedEntries, {})));
  }

  setEndpoint(id: string, endpoint: Endpoint | undefined): Promise<void> {
    return this.section('endpoints', NamedEntries).update((entries) => withEntry(entries, id, endpoint));
  }

  update(change: (settings: Plain) => Partial<Plain>): Promise<void> {
    return this.#change((file) => change(viewOf(file).settings));
  }

  /** One top-level key of settings.json, for the feature that owns its schema. The schema supplies the defaults. */
  section<T>(name: string, schema: z.ZodType<T>): SettingsSection<T> {
    const parse = (file: SettingsFile) => fromOutcome(file.setting(name, schema, {}));
    return {
      read: () => parse(new SettingsFile(this.path)),
      update: (change) => this.#change((file) => ({ [name]: change(parse(file)) })),
    };
  }

  keys(): [provider: string, key: string][] {
    return Object.entries(this.#credentials.read().keys);
  }

  key(provider: string): string | undefined {
    return new Map(this.keys()).get(provider);
  }

  setKey(provider: string, key: string | undefined): Promise<void> {
    return this.#credentials.change((file) => ({ ...file, keys: withEntry(file.keys, provider, key) }));
  }

  #change(change: (file: SettingsFile) => Record<string, unknown>): Promise<void> {
    return rewriting(this.path, this.#lock, () => {
      const file = new SettingsFile(this.path);
      return file.write(change(file));
    });
  }
}

const plainIn = <Key extends keyof Plain>(file: SettingsFile, key: Key): Outcome<Plain[Key]> =>
  file.setting(key, PLAIN[key], DEFAULT_SETTINGS[key]);

const endpointsIn = (file: SettingsFile, entries: Record<string, unknown>) =>
  new Map(
    Object.entries(entries).map(([id, entry]): [string, Outcome<Endpoint>] => {
      const name = file.parse(['endpoints', id], ProviderId, id);
      return [id, name.ok ? file.parse(['endpoints', id], Endpoint.loose(), entry) : name];
    }),
  );

function viewOf(file: SettingsFile): Omit<SettingsView, 'problem'> {
  const faults: string[] = [];
  function valueOr<T, Other>(outcome: Outcome<T>, other: Other): T | Other {
    if (outcome.ok) return outcome.value;
    faults.push(outcome.failure.message);
    return other;
  }
  const plain = <Key extends keyof Plain>(key: Key) => valueOr(plainIn(file, key), DEFAULT_SETTINGS[key]);
  const endpoints = [...endpointsIn(file, valueOr(file.setting('endpoints', NamedEntries, {}), {}))];
  const settings = {
    theme: plain('theme'),
    agent: plain('agent'),
    model: plain('model'),
    effort: plain('effort'),
    mode: plain('mode'),
    generate_titles: plain('generate_titles'),
    endpoints: Object.fromEntries(
      endpoints.flatMap(([id, outcome]) => {
        const endpoint = valueOr(outcome, null);
        return endpoint ? [[id, endpoint]] : [];
      }),
    ),
  };
  return { settings, faults };
}

/** A copy with the entry set where it stood, or without it if the value is undefined. */
export function withEntry<T>(
  record: Record<string, T>,
  name: string,
  value: T | undefined,
): Record<string, T> {
  if (value !== undefined) return { ...record, [name]: value };
  return Object.fromEntries(Object.entries(record).filter(([key]) => key !== name));
}
