import { messageOf } from '../../../shared/errors.ts';
import { LOCAL_USER } from '../../../shared/ids.ts';
import type { inboxCalls, Titled } from '../../../shared/ipc/inbox-calls.ts';
import { acceptSuggestion } from '../../conversation/proposals.ts';
import { setPeriod, viewPeriods } from '../../retention/periods.ts';
import { checkpointSettings } from '../../store/settings/checkpoint-settings.ts';
import type { HandlerFactory } from './handlers.ts';

export const inboxHandlers: HandlerFactory<typeof inboxCalls> = ({ home }) => {
  const { memory, suggestions, threads, turns, paths } = home;

  async function titled<Item extends { thread_id: string }>(items: Item[]): Promise<Titled<Item>[]> {
    const titles = new Map<string, string | null>();
    for (const id of new Set(items.map(({ thread_id }) => thread_id))) {
      titles.set(id, await threads.read(id, ({ thread }) => thread.title).catch(() => null));
    }
    return items.map((item) => ({ ...item, thread_title: titles.get(item.thread_id) ?? null }));
  }

  /** None if the thread is gone, or has gone on since. */
  async function failureIn(thread_id: string) {
    const end = await threads.read(thread_id, ({ lastEnd }) => lastEnd).catch(() => undefined);
    if (end?.status === 'interrupted')
      return [{ thread_id, reason: 'Clew closed before this turn finished.' }];
    return end?.status === 'failed' ? [{ thread_id, reason: end.error?.message ?? 'The turn failed.' }] : [];
  }

  return {
    'inbox.get': async ({ failed }) => {
      const problems: string[] = [];
      function readable<T>(read: () => T): T | undefined {
        try {
          return read();
        } catch (error) {
          problems.push(messageOf(error));
          return undefined;
        }
      }
      const notes = readable(() => memory.read(LOCAL_USER));
      const followUps = readable(() => suggestions.read(LOCAL_USER));
      const approvals = Object.keys(turns.statuses()).flatMap((thread_id) => {
        const approval = turns.running(thread_id)?.live?.approval;
        return approval ? { thread_id, approval } : [];
      });
      const questions = Object.keys(turns.statuses()).flatMap((thread_id) => {
        const question = turns.running(thread_id)?.live?.question;
        return question ? { thread_id, question } : [];
      });
      return {
        approvals: await titled(approvals),
        questions: await titled(questions),
        failures: await titled((await Promise.all(failed.map(failureIn))).flat()),
        proposals: await titled(notes?.proposals ?? []),
        suggestions: await titled(followUps?.waiting ?? []),
        memory_enabled: notes?.enabled ?? false,
        suggestions_enabled: followUps?.enabled ?? false,
        problems,
      };
    },

    'memory.list': () => memory.read(LOCAL_USER).entries,
    'memory.enable': ({ enabled }) => memory.setEnabled(LOCAL_USER, enabled),
    'memory.add': (note) => memory.add(LOCAL_USER, note),
    'memory.update': ({ id, change }) => memory.update(LOCAL_USER, id, change),
    'memory.forget': ({ id }) => memory.forget(LOCAL_USER, id),
    'memory.decide': async ({ id, accept }) => {
      await (accept ? memory.accept(LOCAL_USER, id) : memory.reject(LOCAL_USER, id));
    },

    'suggestions.enable': ({ enabled }) => suggestions.setEnabled(LOCAL_USER, enabled),
    'suggestions.decide': async ({ id, accept }) => {
      if (accept) return (await acceptSuggestion(home, LOCAL_USER, id)).thread.id;
      await suggestions.decide(LOCAL_USER, id, 'dismissed');
      return null;
    },

    'receipts.list': async (page) => {
      const { items, next_cursor } = await home.receipts.list({ ...page, user_id: LOCAL_USER });
      return { items: await titled(items), next_cursor };
    },

    'storage.report': async () => {
      const { storageReport } = await import('../../retention/storage-report.ts');
      return storageReport(home, { ...paths, cache: paths.cacheFolder, other: paths.home });
    },
    'storage.periods': () => viewPeriods(home),
    'storage.preview': async ({ period, days }) =>
      days === 0
        ? { count: 0, threads: [] }
        : (await import('../../retention/sweep.ts')).previewPeriod(home, period, days),
    'storage.setPeriod': ({ period, days }) => setPeriod(home, period, days),
    'storage.checkpointLimit': () => checkpointSettings(home.settings).read().max_gb,
    'storage.setCheckpointLimit': ({ gigabytes }) =>
      checkpointSettings(home.settings).update((section) => ({ ...section, max_gb: gigabytes })),
    'storage.sweep': () => home.sweeps.run().finally(() => home.changes.emit('checkpoints')),
  };
};
