// How a question reads, in the window, the Inbox and the terminal.
import { targetOf, type Action } from './approval.ts';

export interface ApprovalText {
  question: string;
  /** What it is about, in a line. */
  subject: string;
  /** All that would be allowed, where the subject does not say it. */
  body: string;
}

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
    case 'fetch':
      return { question: 'Connect to this host?', subject, body: '' };
    case 'write':
      return { question: 'Let commands write here?', subject, body: '' };
    case 'tool':
      return { question: 'Use this tool?', subject, body: action.input };
    case 'plan':
      return { question: 'Go ahead with this plan?', subject: '', body: action.text };
    case 'trust':
      return {
        question: `Trust this repository’s ${action.name.toLowerCase()}?`,
        subject: action.source,
        body: action.content,
      };
  }
}
