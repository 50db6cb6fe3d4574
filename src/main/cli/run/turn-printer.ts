import { SETUP_CALL, type TurnUpdate } from '../../../shared/live-turn.ts';
import { oneLine } from '../../../shared/text.ts';
import type { Entry } from '../../../shared/thread.ts';
import { describeTrim } from '../../../shared/trim-text.ts';
import { print, printJson, tell, toJson } from '../terminal.ts';

/** A longer reply begins the JSON before the turn is over. */
const HELD_CHARACTERS = 1024 * 1024;

/** Shows a turn as it runs: the reply on stdout, and what the agent does on stderr. */
export class TurnPrinter {
  readonly #isCommand: boolean;
  readonly #json: boolean;
  /** With `json`, the part of the reply that is not printed yet. */
  #text = '';
  #isJsonBegun = false;
  #last = '\n';
  #newReply = false;

  constructor({ isCommand, json }: { isCommand: boolean; json: boolean }) {
    this.#isCommand = isCommand;
    this.#json = json;
  }

  /** Prints the result as JSON, with the reply as its `text`. */
  finishJson(result: object): void {
    if (!this.#isJsonBegun) return printJson({ ...result, text: this.#text });
    this.#printHeldText();
    print(`",${toJson(result).slice(1)}\n`);
  }

  show(update: TurnUpdate): void {
    if ('call_id' in update && update.call_id === SETUP_CALL) this.#showSetup(update);
    else if (update.type === (this.#isCommand ? 'output' : 'text')) this.#write(update.delta);
    else if (update.type === 'waiting' && update.reason) tell(update.reason);
    else if (update.type === 'tool' && !this.#isCommand) tell(`→ ${update.name} ${update.target}`);
    else if (update.type === 'saved') this.#saved(update.entry);
  }

  /** Its output is no part of the reply, even if that is a command's. */
  #showSetup(update: TurnUpdate): void {
    if (update.type === 'tool') tell(`Setting up the worktree: ${update.target}`);
    else if (update.type === 'output' && update.delta !== '') tell(update.delta.replace(/\n$/, ''));
  }

  #saved(entry: Entry): void {
    if (entry.type === 'message' && entry.role === 'assistant' && entry.text !== '' && !this.#isCommand) {
      this.endLine();
      this.#newReply = true;
    } else if (entry.type === 'message' && entry.role === 'tool' && entry.status !== 'ok') {
      tell(`  ${entry.status}: ${oneLine(entry.text.slice(entry.text.lastIndexOf('\n') + 1), 200)}`);
    } else if (entry.type === 'checkpoint' && entry.error) {
      tell(`This turn has no checkpoint: ${entry.error}`);
    } else if (entry.type === 'checkpoint' && entry.partial) {
      tell(`Commands are unprotected in this turn: ${entry.partial}`);
    } else if (entry.type === 'worktree_setup' && entry.status === 'denied') {
      tell('The set-up command did not run, as it was not trusted or allowed.');
    } else if (entry.type === 'worktree_setup' && entry.status === 'error') {
      tell(`The set-up command failed: ${oneLine(entry.text.slice(entry.text.lastIndexOf('\n') + 1), 200)}`);
    } else if (entry.type === 'snapshot_failure') {
      tell(`A snapshot failed, so a rewind may miss some of this turn's changes: ${entry.error}`);
    } else if (entry.type === 'context_summary' && entry.error !== undefined) {
      tell(`No summary was written. ${entry.error}`);
    } else if (entry.type === 'context_trim') {
      tell(describeTrim(entry));
    }
  }

  /** A command's output is passed on exactly, with or without a last line feed. */
  endLine(): void {
    if (!this.#json && !this.#isCommand && !this.#last.endsWith('\n')) print((this.#last = '\n'));
  }

  #write(delta: string): void {
    if (delta === '') return;
    const gap = this.#newReply ? (this.#json ? '\n\n' : '\n') : '';
    this.#newReply = false;
    this.#last = delta;
    if (!this.#json) print(gap + delta);
    else if ((this.#text += gap + delta).length > HELD_CHARACTERS) this.#printHeldText();
  }

  #printHeldText(): void {
    print((this.#isJsonBegun ? '' : '{"text":"') + toJson(this.#text).slice(1, -1));
    this.#isJsonBegun = true;
    this.#text = '';
  }
}
