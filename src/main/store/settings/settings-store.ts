import { join } from 'node:path';
import { z } from 'zod';
import { ClewError } from '../../../shared/errors.ts';
import { describeIssues } from '../../../shared/parse.ts';
import { DEFAULT_SETTINGS, Settings, type SettingsView } from '../../../shared/settings.ts';
import { EditableFile } from './editable-file.ts';
import { ProjectSettings } from './project-settings.ts';

// Loose, so that keys this version does not know are written back.
const SettingsFile = Settings.partial().loose();
const CredentialsFile = z.looseObject({ keys: z.record(z.string(), z.string()) });

export interface SettingsSection<T> {
  /** Fails as `damaged`, naming the setting. */
  read(): T;
  update(change: (value: T) => T): Promise<void>;
}

export class SettingsStore {
  readonly path: string;
  readonly projects: ProjectSettings;
  readonly #settings: EditableFile<z.infer<typeof SettingsFile>>;
  readonly #credentials: EditableFile<z.infer<typeof CredentialsFile>>;

  constructor(home: string) {
    const lock = join(home, 'locks', 'settings');
    this.path = join(home, 'settings.json');
    this.projects = new ProjectSettings(home, lock);
    this.#settings = new EditableFile(this.path, lock, SettingsFile, () => ({}));
    this.#credentials = new EditableFile(
      join(home, 'credentials', 'credentials.json'),
      lock,
      CredentialsFile,
      () => ({
        keys: {},
      }),
    );
  }

  /** For showing: a damaged file gives the defaults and says why. */
  view(): SettingsView {
    const { value, problem } = this.#settings.readOrEmpty();
    return { settings: withDefaults(value), problem: problem ?? this.#credentials.readOrEmpty().problem };
  }

  /** For acting on: a damaged file fails, since the defaults might send a prompt to the wrong server. */
  current(): Settings {
    return withDefaults(this.#settings.read());
  }

  update(change: (settings: Settings) => Partial<Settings>): Promise<void> {
    return this.#settings.change((file) => ({ ...file, ...change(withDefaults(file)) }));
  }

  /** One top-level key of settings.json, for the feature that owns its schema. The schema supplies the defaults. */
  section<T>(name: string, schema: z.ZodType<T>): SettingsSection<T> {
    const parse = (file: Record<string, unknown>) => {
      const parsed = schema.safeParse(file[name] ?? {});
      if (parsed.success) return parsed.data;
      throw new ClewError(
        'damaged',
        `"${name}" in settings.json is not valid: ${describeIssues(parsed.error)}.`,
      );
    };
    return {
      read: () => parse(this.#settings.read()),
      update: (change) => this.#settings.change((file) => ({ ...file, [name]: change(parse(file)) })),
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
}

const withDefaults = (file: Partial<Settings>): Settings => Settings.parse({ ...DEFAULT_SETTINGS, ...file });

/** A copy with the entry set where it stood, or without it if the value is undefined. */
export function withEntry<T>(
  record: Record<string, T>,
  name: string,
  value: T | undefined,
): Record<string, T> {
  if (value !== undefined) return { ...record, [name]: value };
  return Object.fromEntries(Object.entries(record).filter(([key]) => key !== name));
}
