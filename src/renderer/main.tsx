import './ui/tokens.css';
import './ui/base.css';
import { createRoot } from 'react-dom/client';
import { useWindow } from './features/window/window-store.ts';
import { App } from './app/App.tsx';
import { Crash } from './app/Crash.tsx';
import { start } from './app/start.ts';
import { QuickApp } from './app/quick/QuickApp.tsx';
import { ErrorBoundary } from './ui/ErrorBoundary.tsx';
import { reserveKeysForIme } from './ui/ime.ts';

const root = createRoot(document.body.appendChild(document.createElement('div')));
const crash = (error: unknown) => <Crash error={error} />;

reserveKeysForIme();
start().then(
  () => {
    root.render(
      <ErrorBoundary fallback={crash}>
        {useWindow.getState().surface === 'quick' ? <QuickApp /> : <App />}
      </ErrorBoundary>,
    );
  },
  (error: unknown) => root.render(crash(error)),
);
