// The window's only way to the main process.
import { fromOutcome } from '../../shared/errors.ts';
import type { Bridge, CallName, InputOf, OutputOf, Push } from '../../shared/ipc/contract.ts';

declare global {
  interface Window {
    clew: Bridge;
  }
}

/** Rejects with a `ClewError`. */
export const call = async <Name extends CallName>(
  name: Name,
  input: InputOf<Name>,
): Promise<OutputOf<Name>> => fromOutcome(await window.clew.call(name, input));

type PushOf<Type> = Extract<Push, { type: Type }>;

// One subscription serves all, as each push is copied across the bridge once for every subscriber.
const listeners = new Set<(push: Push) => void>();
window.clew.onPush((push) => [...listeners].forEach((listener) => listener(push)));

/** Listens to one kind of push, until the returned function is called. */
export function onPush<Type extends Push['type']>(
  type: Type,
  listener: (push: PushOf<Type>) => void,
): () => void {
  const matches = (push: Push): push is PushOf<Type> => push.type === type;
  const filtered = (push: Push) => matches(push) && listener(push);
  listeners.add(filtered);
  return () => void listeners.delete(filtered);
}
