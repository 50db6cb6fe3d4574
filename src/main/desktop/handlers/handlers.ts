import type { CallName, InputOf, OutputOf } from '../../../shared/ipc/contract.ts';
import type { Viewer } from '../viewers.ts';

type Handler<Name extends CallName> = (
  input: InputOf<Name>,
  viewer: Viewer,
) => OutputOf<Name> | Promise<OutputOf<Name>>;

/** A handler for each call of one part of the contract, or of all of it. */
export type Handlers<Calls = Record<CallName, unknown>> = { [Name in keyof Calls & CallName]: Handler<Name> };
