// Several threads and a person in one repository, served by two Clew processes, with a plain record of what they did.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { SUMMARY_INSTRUCTIONS } from '../../src/main/agents/assistant/context/request-summary.ts';
import type { ModelRequest, Step } from '../../src/main/testing/model-server.ts';
import { writeFiles } from '../../src/main/testing/sandbox.ts';
import { isWhole } from '../../src/main/workspace/worktrees/record.ts';
import type { Lane } from '../kills/lane.ts';
import { startChild } from '../support/start-child.ts';
import { anyAnchor, SHARED_FILES, STARTING_FILES, textsIn } from './lines.ts';

export type Clew = ReturnType<typeof startChild>;

export class Thread {
  /** The events that a Clew has said are saved. */
  acknowledged = [];
  /** The prompts that it shows, and those that it showed before each rewind. */
  prompts: string[] = [];
  left: string[][] = [];
  /** Its last rewind is the user's, and not a check's. */
  canUndo = false;
  /** Its lines that have been seen, each with the `seq` of what wrote it. A line is in the files just while that shows. */
  lines = new Map<string, { file: string; seq: number; excused?: true; erased?: true }>();
  /** Its worktree's lines that an Apply has put in the project. */
  applied: string[] = [];
  readonly id: string;
  readonly name: string;
  readonly inWorktree: boolean;

  constructor(id: string, name: string, inWorktree: boolean) {
    this.id = id;
    this.name = name;
    this.inWorktree = inWorktree;
  }

  get instruction() {
    return `${this.name} must never touch the billing module.`;
  }
}

export class Team implements AsyncDisposable {
  readonly lane: Lane;
  readonly clews: Clew[] = [];
  threads: Thread[] = [];
  /** What the person wrote: in the project, or in that thread's worktree. */
  readonly written: { line: string; file: string; thread?: Thread }[] = [];
  /** Requests that lacked their thread's first instruction. */
  readonly forgetful: string[] = [];
  /** All that was done, to print after a failure. */
  readonly story: string[] = [];
  readonly #tasks = new Map<number, { thread: Thread; replies: (() => Step[])[] }>();
  #numbers = 0;

  constructor(lane: Lane) {
    this.lane = lane;
    lane.sandbox.connectModel({ context_window: 24_000 });
    lane.sandbox.commit(STARTING_FILES);
    lane.sandbox.model.otherwise(() => this.#answer(lane.sandbox.model.requests.pop()));
  }

  /** One that has not been given out yet. */
  number = () => ++this.#numbers;

  async startClew(slot: number): Promise<void> {
    this.clews[slot] = startChild('serve', this.lane.sandbox.env);
    await this.clews[slot].begin({});
    await this.clews[slot].finished;
  }

  /** Not while its worktree is removed, in whole or in part. */
  folderOf(thread?: Thread): string | undefined {
    if (!thread?.inWorktree) return this.lane.sandbox.project;
    const record = this.lane.home.worktrees.of(thread.id);
    return record && isWhole(record) ? record.path : undefined;
  }

  /** A prompt that the model answers with these replies, one to a request. */
  task(thread: Thread, replies: (() => Step[])[]): string {
    const number = this.number();
    this.#tasks.set(number, { thread, replies });
    return `Task ${number}`;
  }

  #answer({ messages }: ModelRequest): Step[] {
    const text = JSON.stringify(messages);
    const numbers = Array.from(text.matchAll(/Task (\d+)/g), ([, number]) => Number(number));
    const task = this.#tasks.get(Math.max(...numbers));
    if (!task || !text.includes(task.thread.instruction)) this.forgetful.push(text.slice(-300));
    if (messages[0].content === SUMMARY_INSTRUCTIONS) return ['The gist.'];
    return task?.replies.shift()?.() ?? ['Done.'];
  }

  /** In the project or in a worktree: a new line, in one of `files` or in a file of its own. */
  personEdits(files = SHARED_FILES): void {
    const { random } = this.lane;
    const thread = random.pick([undefined, ...this.threads.filter((each) => this.folderOf(each))]);
    const [folder, number, anchor] = [this.folderOf(thread), this.number(), anyAnchor(random)];
    const [line, file] = [`person line ${number}`, random.pick([...files, `person ${number}.txt`])];
    const text = existsSync(join(folder, file)) ? textsIn(folder)[file] : anchor;
    writeFiles(folder, { [file]: text.replace(anchor, `${anchor}\n${line}`) });
    this.written.push({ line, file, thread: thread?.inWorktree ? thread : undefined });
    this.story.push(`${line} in ${join(folder, file)}, below ${anchor}`);
  }

  personCommits(): void {
    this.lane.sandbox.git('add', '-A');
    this.lane.sandbox.git('commit', '-qm', 'Work', '--allow-empty');
    this.story.push('the person commits');
  }

  /** Puts what the Clews have acknowledged on the record. */
  listen(): void {
    for (const { id, entry } of this.clews.flatMap(({ heard }) => heard.acknowledged.splice(0)))
      this.threads.find((thread) => thread.id === id)?.acknowledged.push(entry);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const clew of this.clews) await clew.kill();
  }
}
