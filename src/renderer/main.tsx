import './ui/tokens.css';
import './ui/base.css';
import { createRoot } from 'react-dom/client';
import { Crash } from './app/Crash.tsx';
import { Shell } from './app/Shell.tsx';
import { start } from './app/start.ts';
import { ErrorBoundary } from './ui/ErrorBoundary.tsx';
import { keepFocus } from './ui/focus.ts';
import { reserveKeysForIme } from './ui/ime.ts';
import { guardPresses } from './ui/presses.ts';

const root = createRoot(document.body.appendChild(document.createElement('div')));
const crash = (error: unknown) => <Crash error={error} />;

reserveKeysForIme();
guardPresses();
keepFocus();
start().then(
  (shell) => {
    root.render(
      <ErrorBoundary fallback={crash}>
        <Shell {...shell} />
      </ErrorBoundary>,
    );
  },
  (error: unknown) => root.render(crash(error)),
);
