import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { ClewError, toOutcome } from '../../../shared/errors.ts';
import { useToasts } from '../../ui/toasts/toast-store.ts';
import { createThreadView } from './create-view.ts';
import { EMPTY_DRAFT } from './draft/draft.logic.ts';
import { openThread } from './open-thread.ts';
import { send } from './send.ts';

/** The main process's side of the bridge. It has to exist before the client is imported. */
const main = vi.hoisted(() => {
  const main = { handlers: {}, push: undefined };
  globalThis.window = {
    clew: {
      call: (name, input) => toOutcome(() => main.handlers[name](input)),
      onPush: (listener) => (main.push = listener),
    },
  };
  return main;
});

const prompt = (text, seq) => ({ type: 'message', role: 'user', seq, turn: seq, text });
const detail = (id) => ({ id, title: id, revision: 0, last_seq: 1, agent: 'assistant', project: null });
const refuse = (code, message) => () => Promise.reject(new ClewError(code, message));
const update = (id, change) => main.push({ type: 'turn.update', id, update: change });

const typed = (view) => view.drafts.current.state.draft.text;
const shown = (view) => view.timeline.state.range.entries.map(({ text }) => text);
const toasts = () =>
  useToasts.getState().toasts.map(({ text, details = [] }) => [text, ...details].join(' '));

let disk;
let views;
const readDraft = ({ id }) => disk.get(id) ?? EMPTY_DRAFT;
const writeDraft = ({ id, draft }) => void disk.set(id, draft);

async function viewOn(id) {
  const view = createThreadView();
  views.push(view);
  await openThread(view, id);
  return view;
}

beforeEach(() => {
  disk = new Map();
  views = [];
  useToasts.setState({ toasts: [] });
  main.handlers = {
    'threads.open': ({ id }) => ({
      thread: detail(id),
      page: { revision: 0, entries: [prompt(`first of ${id}`, 1)], has_older: false, has_newer: false },
      live: null,
      queue: [],
    }),
    'threads.close': () => undefined,
    'drafts.get': readDraft,
    'drafts.save': writeDraft,
  };
});

afterEach(() => views.forEach((view) => view.dispose()));

describe('two views', () => {
  test('hold their own thread, timeline, draft and find', async () => {
    main.handlers['search.find'] = ({ id }) => ({
      places: id === 'a' ? [{ seq: 1, part: 'text', count: 1 }] : [],
    });
    const [a, b] = [await viewOn('a'), await viewOn('b')];
    await a.drafts.current.edit({ text: 'for a' });
    await b.drafts.current.edit({ text: 'for b' });
    await a.find.showHit('first', 1);

    expect([a, b].map((view) => view.thread.state.thread.id)).toEqual(['a', 'b']);
    expect([a, b].map(shown)).toEqual([['first of a'], ['first of b']]);
    expect([a, b].map(typed)).toEqual(['for a', 'for b']);
    expect(['a', 'b'].map((id) => disk.get(id).text)).toEqual(['for a', 'for b']);
    expect([a, b].map((view) => view.find.state.current?.seq)).toEqual([1, undefined]);
  });

  test('follow only the pushes of their own thread', async () => {
    const [a, b] = [await viewOn('a'), await viewOn('b')];
    const before = [b.thread.state, b.timeline.state];

    update('a', { type: 'started', at: '2030-01-01T00:00:00Z' });
    update('a', { type: 'saved', entry: prompt('second of a', 2) });
    update('a', { type: 'text', delta: 'Hello' });
    main.push({ type: 'queue.changed', id: 'a', queue: [{ id: 'queued' }] });
    main.push({ type: 'thread.changed', thread: { ...detail('a'), title: 'Renamed', last_seq: 2 } });

    expect(a.thread.state).toMatchObject({
      thread: { title: 'Renamed' },
      live: { text: 'Hello' },
      queue: [{ id: 'queued' }],
    });
    expect(shown(a)).toEqual(['first of a', 'second of a']);
    expect([b.thread.state, b.timeline.state]).toEqual(before);

    main.push({ type: 'thread.deleted', id: 'b' });
    expect(await b.thread.whenOpen()).toBeNull();
    expect(await a.thread.whenOpen()).toMatchObject({ id: 'a' });
  });

  test('are disposed one at a time', async () => {
    const [gone, kept] = [await viewOn('a'), await viewOn('a')];
    gone.dispose();
    update('a', { type: 'started', at: '2030-01-01T00:00:00Z' });
    update('a', { type: 'saved', entry: prompt('second of a', 2) });
    main.push({ type: 'thread.deleted', id: 'a' });

    expect([gone, kept].map((view) => view.thread.state.live !== null)).toEqual([false, true]);
    expect([gone, kept].map((view) => shown(view).length)).toEqual([1, 2]);
    expect([gone, kept].map((view) => view.thread.state.id)).toEqual(['a', null]);
  });
});

describe('a draft', () => {
  test('that the disk refuses outlasts a switch of thread, with a warning', async () => {
    const view = await viewOn('a');
    main.handlers['drafts.save'] = refuse('not_saved', 'The disk is full.');
    expect(await view.drafts.current.edit({ text: 'precious' })).toBe(false);

    await openThread(view, 'b');
    expect(typed(view)).toBe('');
    expect(toasts()).toEqual([expect.stringMatching(/not saved.*The disk is full/)]);
    await openThread(view, 'a');
    expect(view.drafts.current.state).toMatchObject({
      draft: { text: 'precious' },
      saveError: 'The disk is full.',
    });
  });

  test('that is saved is read again on return, as another window may have changed it', async () => {
    const view = await viewOn('a');
    await view.drafts.current.edit({ text: 'here' });
    await openThread(view, 'b');
    disk.set('a', { ...EMPTY_DRAFT, text: 'elsewhere' });
    await openThread(view, 'a');
    expect(typed(view)).toBe('elsewhere');
  });

  test('follows what another window saves, unless it has something newer', async () => {
    const view = await viewOn('a');
    const saveElsewhere = (text) =>
      main.push({ type: 'draft.saved', id: 'a', draft: { ...EMPTY_DRAFT, text } });
    saveElsewhere('from the quick window');
    expect(typed(view)).toBe('from the quick window');
    void view.drafts.current.edit({ text: 'newer' });
    saveElsewhere('older');
    expect(typed(view)).toBe('newer');
  });

  test('that could not be read is not overwritten', async () => {
    disk.set('a', { ...EMPTY_DRAFT, text: 'old' });
    main.handlers['drafts.get'] = refuse('internal', 'Too many open files.');
    const view = await viewOn('a');
    expect(await view.drafts.current.edit({ text: 'new' })).toBe(false);
    expect(disk.get('a').text).toBe('old');

    main.handlers['drafts.get'] = readDraft;
    await view.drafts.current.save();
    expect(disk.get('a').text).toBe('old\n\nnew');
  });

  test('keeps both a slow attachment and what was typed after leaving and returning', async () => {
    const view = await viewOn('a');
    const stored = Promise.withResolvers();
    const { uploads } = view.drafts.current;
    uploads.add('big.pdf', () => stored.promise);
    await openThread(view, 'b');
    await openThread(view, 'a');
    await view.drafts.current.edit({ text: 'see this' });
    stored.resolve({ name: 'big.pdf' });
    await uploads.finished();
    await view.drafts.current.save();

    expect(disk.get('a')).toMatchObject({ text: 'see this', attachments: [{ name: 'big.pdf' }] });
  });

  test('is written on dispose without waiting for the save under way', async () => {
    const view = await viewOn('a');
    const firstSave = Promise.withResolvers();
    main.handlers['drafts.save'] = (input) => {
      writeDraft(input);
      firstSave.resolve();
      return new Promise(() => undefined);
    };
    void view.drafts.current.edit({ text: 'last wor' });
    await firstSave.promise;
    void view.drafts.current.edit({ text: 'last words' });
    view.dispose();

    expect(disk.get('a').text).toBe('last words');
  });

  test('is not sent with the options of a thread that was opened meanwhile', async () => {
    const view = await viewOn(null);
    main.handlers['turns.send'] = vi.fn(() => ({ thread_id: 'a' }));
    void openThread(view, 'a');
    void view.drafts.current.edit({ text: 'hello' });
    await Promise.all([send(view), openThread(view, 'b')]);

    expect(main.handlers['turns.send']).not.toHaveBeenCalled();
    await openThread(view, 'a');
    expect(typed(view)).toBe('hello');
  });

  test('gets back a message that is refused after the user has left, with a warning', async () => {
    const view = await viewOn('a');
    await view.drafts.current.edit({ text: 'hello' });
    main.handlers['turns.send'] = refuse('busy', 'Another process holds the thread.');
    await Promise.all([send(view), openThread(view, 'b')]);

    expect(typed(view)).toBe('');
    expect(toasts()).toEqual([expect.stringMatching(/not sent.*Another process/)]);
    await openThread(view, 'a');
    expect(typed(view)).toBe('hello');
  });
});
