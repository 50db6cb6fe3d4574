import './ui/tokens.css';
import './ui/base.css';
import { createRoot } from 'react-dom/client';
import { useApp } from './bridge/app-store.ts';
import { App } from './app/App.tsx';
import { Crash } from './app/Crash.tsx';
import { start } from './app/start.ts';
import { QuickApp } from './app/quick/QuickApp.tsx';
import { ErrorBoundary } from './ui/ErrorBoundary.tsx';
import { shieldComposition } from './ui/ime.ts';

const root = createRoot(document.body.appendChild(document.createElement('div')));
const crash = (error: unknown) => <Crash error={error} />;

shieldComposition();
start().then(
  () => {
    root.render(
      <ErrorBoundary fallback={crash}>
        {useApp.getState().surface === 'quick' ? <QuickApp /> : <App />}
      </ErrorBoundary>,
    );
  },
  (error: unknown) => root.render(crash(error)),
);
