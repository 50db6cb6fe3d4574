import type { CallName, InputOf, OutputOf } from '../../../shared/ipc/contract.ts';
import type { Home } from '../../home/open-home.ts';
import type { GlobalShortcut } from '../global-shortcut.ts';
import type { Viewer, Viewers } from '../viewers.ts';
import type { Windows } from '../windows.ts';

type Handler<Name extends CallName> = (
  input: InputOf<Name>,
  viewer: Viewer,
) => OutputOf<Name> | Promise<OutputOf<Name>>;

/** A handler for each call of one part of the contract, or of all of it. */
export type Handlers<Calls = Record<CallName, unknown>> = { [Name in keyof Calls & CallName]: Handler<Name> };

export interface Desktop {
  home: Home;
  viewers: Viewers;
  windows: Windows;
  shortcut: GlobalShortcut;
}

export type HandlerFactory<Calls> = (desktop: Desktop) => Handlers<Calls>;
