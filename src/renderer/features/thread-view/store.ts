import { createStore, type StoreApi } from 'zustand/vanilla';

export type Unsubscribe = () => void;

/** State that anyone may read and watch, and that only the subclass's methods change. */
export abstract class Store<State> {
  readonly #store: StoreApi<State>;

  constructor(initial: State) {
    this.#store = createStore(() => initial);
  }

  get state(): State {
    return this.#store.getState();
  }

  readonly subscribe = (listener: (state: State, before: State) => void): Unsubscribe =>
    this.#store.subscribe(listener);

  protected set(change: Partial<State>): void {
    this.#store.setState(change);
  }
}
