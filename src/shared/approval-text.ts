// How a question reads, in the window, the Inbox and the terminal.
import { targetOf, type Action } from './approval.ts';

export interface ApprovalText {
  question: string;
  /** What it is about, in a line. */
  subject: string;
  /** All that would be allowed, where the subject does not say it. */
  body: string;
}

/** Lowers the first letter, unless it begins an abbreviation. */
export const inSentence = (name: string): string =>
  name.replace(/^[A-Z](?![A-Z])/, (letter) => letter.toLowerCase());

export function describeAction(action: Action): ApprovalText {
  const subject = targetOf(action);
  switch (action.kind) {
    case 'read':
      return { question: 'Read this?', subject, body: '' };
    case 'edit':
      return { question: 'Allow this edit?', subject, body: action.diff };
    case 'command': {
      const how = `${action.background ? ' in the background' : ''}${action.unsandboxed ? ', outside the sandbox' : ''}`;
      return { question: `Run this command${how}?`, subject: action.folder, body: action.command };
    }
    case 'fetch': {
      const question = `Connect to this ${action.private ? 'private address' : 'host'}?`;
      return { question, subject, body: action.url ?? '' };
    }
    case 'write':
      return { question: 'Let commands write here?', subject, body: '' };
    case 'tool':
      return { question: 'Use this tool?', subject, body: action.input };
    case 'plan':
      return { question: 'Go ahead with this plan?', subject: '', body: action.text };
    case 'trust':
      return {
        question: `Trust this repository’s ${inSentence(action.name)}?`,
        subject: action.source,
        body: action.content,
      };
  }
}
